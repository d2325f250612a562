//! Building a C or C++ program again, with debug information and sanitizers.

use std::ffi::OsString;
use std::time::Duration;

use super::compiler::{find_compiler, run_tool};
use super::{Built, Executable, is_elf, link, pin, recipe};
use crate::assignment::{Assignment, Build};
use crate::dialogue::Outcome;
use crate::error::Result;
use crate::sys::{Launcher, ReadAccess, Scratch, Tool, find_program};

/// The exit status after a sanitizer's report, as sanitizer.c sets it.
pub const REPORTED: Outcome = Outcome::Exited(86);

/// Only what can end in a crash is checked. A hash that overflows an `int` works as it was meant to.
const FLAGS: &str = "-g -O0 -fno-omit-frame-pointer -U_FORTIFY_SOURCE -fno-sanitize-recover=all \
    -D_GLIBCXX_ASSERTIONS \
    -fsanitize=address,bounds,null,integer-divide-by-zero,return";
/// A pointer that was never set then points nowhere, whatever the stack happened to hold.
const SPOIL: &str = "-ftrivial-auto-var-init=pattern";
const LINK_FLAG: &str = "-Wl,--wrap=main";
const COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];

/// Why there is no sanitized build.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unsanitized {
    /// It was not handed in as C or C++, or its own build got round the compiler's flags.
    NotSuited,
    /// This machine's compiler has no sanitizers, or they do not start.
    NotAvailable,
}

/// With `spoils`, variables start as rubbish. That can break a program that works, so no mark may
/// rest on it.
pub fn sanitize(
    assignment: &Assignment,
    index: usize,
    built: &Built,
    spoils: bool,
    launcher: &Launcher,
) -> Result<std::result::Result<Executable, Unsanitized>> {
    let program = &assignment.programs[index];
    let (Some(sources), Ok(plain)) =
        (built.sources.as_ref().filter(|sources| sources.has_c()), &built.result)
    else {
        return Ok(Err(Unsanitized::NotSuited));
    };
    let flags = if spoils { format!("{FLAGS} {SPOIL}") } else { FLAGS.to_owned() };
    let mut all = sources.clone();
    all.provide(&program.provided);
    // Preloading the pin, as a recipe's plain build does, would abort the sanitizer.
    let Some(kit) =
        Kit::make(&assignment.build, assignment.pin_rand && program.recipe.is_some(), launcher)?
    else {
        return Ok(Err(Unsanitized::NotAvailable));
    };
    let result = match &program.recipe {
        Some(recipe) => recipe::follow(recipe, &all, assignment, kit.stand_ins(&flags)?, launcher)?,
        None => {
            let mut build = assignment.build.clone();
            [&mut build.flags, &mut build.link_flags]
                .into_iter()
                .for_each(|flags| flags.retain(|flag| flag != "-static" && flag != "-s"));
            build.flags.extend(flags.split_whitespace().map(String::from));
            build.link_flags.extend(kit.objects.iter().cloned().chain([LINK_FLAG.to_owned()]));
            build.readable.push(kit.folder.path().to_owned());
            link(assignment, build, program, all, launcher)?
        }
    };
    let has_taken = |built: &Executable| {
        let is_sanitized = |(_, bytes): &(String, Vec<u8>)| {
            is_elf(bytes) && bytes.windows(11).any(|name| name == b"__wrap_main")
        };
        program.recipe.is_none() || built.build_outputs.iter().any(is_sanitized)
    };
    let Some(mut executable) = result.ok().filter(has_taken) else {
        return Ok(Err(Unsanitized::NotSuited));
    };
    executable.access.own_process = true;
    executable.start_up += Duration::from_secs(2) + 4 * assignment.limits.cpu;
    Ok(Ok(Executable {
        is_sanitized: true,
        is_pinned: plain.is_pinned,
        given: plain.given.clone(),
        ..executable
    }))
}

/// The harness's own objects for such a build.
struct Kit {
    folder: Scratch,
    /// By absolute path.
    objects: Vec<String>,
}

impl Kit {
    /// It also builds and runs an empty program, so that a later failure is not the machine's.
    fn make(build: &Build, with_pin: bool, launcher: &Launcher) -> Result<Option<Self>> {
        let (Ok(mut compiler), folder) = (find_compiler(build), launcher.new_folder()?) else {
            return Ok(None);
        };
        folder.put("sanitizer.c", include_bytes!("sanitizer.c"))?;
        folder.put("pin.c", &pin::source().bytes)?;
        folder.put("probe.c", b"int main(void) { return 0; }\n")?;
        let names = if with_pin { &["sanitizer", "pin"][..] } else { &["sanitizer"] };
        let sources: String = names.iter().map(|name| format!(" {name}.c")).collect();
        let script = format!(
            r#""$0" -w -O1 -fPIE -c{sources} && "$0" {FLAGS} probe.c sanitizer.o {LINK_FLAG} -o probe && exec ./probe"#
        );
        let command = ["/bin/sh".into(), "-c".into(), OsString::from(script), compiler.path.into()];
        compiler.access.own_process = true;
        let (outcome, _) = run_tool(&command, &compiler.access, folder.path(), launcher)?;
        let objects =
            names.iter().map(|name| format!("{}/{name}.o", folder.path().display())).collect();
        Ok((outcome == Outcome::Exited(0)).then_some(Self { folder, objects }))
    }

    /// Puts a script that adds the flags in front of each compiler that a Makefile might name.
    fn stand_ins(&self, flags: &str) -> Result<ReadAccess> {
        let (mut access, quote) = (ReadAccess::default(), |word: &str| {
            shlex::try_quote(word).unwrap_or_default().into_owned()
        });
        let objects: Vec<_> = self.objects.iter().map(|object| quote(object)).collect();
        for (name, tool) in COMPILERS
            .iter()
            .filter_map(|name| Some((name, Tool::at(&find_program(name.as_ref())?))))
        {
            let (real, objects) = (quote(&tool.path.to_string_lossy()), objects.join(" "));
            let script = format!(
                "#!/bin/sh\ncase \" $* \" in *' -c '* | *' -E '* | *' -M '* | *' -MM '*) exec {real} \"$@\" {flags};; esac\n\
                 exec {real} \"$@\" {flags} -x none {objects} {LINK_FLAG}\n"
            );
            self.folder.put(&format!("bin/{name}"), script.as_bytes())?;
            access.readable.extend(tool.access.readable);
        }
        access.readable.push(self.folder.path().to_owned());
        access.programs.push(self.folder.path().join("bin"));
        Ok(access)
    }
}
