//! A real browser with one tab, driven through its debugging pipe. Keys and clicks are the browser's own.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Chromium {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    _profile: TempDir,
}

impl Chromium {
    pub fn start() -> Self {
        let profile = TempDir::new().unwrap();
        let mut process = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .args([
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
            ])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .args([
                "--remote-debugging-pipe",
                &format!("--user-data-dir={}", profile.path().display()),
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, answers, session: None, calls: 0, _profile: profile };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Page.enable", json!({}));
        browser.call("Runtime.enable", json!({}));
        browser.call(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": include_str!("reader.js") }),
        );
        browser.resize(1400, 900);
        browser
    }

    /// An error in the page's own script fails the test.
    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            bytes.pop().expect("the browser is running");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            assert_ne!(message["method"], "Runtime.exceptionThrown", "{message}");
            if message["id"] == self.calls {
                return message["result"].take();
            }
        }
    }

    /// What the JavaScript comes to. It is null if that fails, as it does between two pages.
    pub fn value(&mut self, script: &str) -> Value {
        let parameters =
            json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", parameters)["result"]["value"].take()
    }

    #[track_caller]
    fn wait_until(
        &mut self,
        script: &str,
        wanted: &str,
        is_ready: impl Fn(&Value) -> bool,
    ) -> Value {
        let start = Instant::now();
        loop {
            let value = self.value(script);
            if is_ready(&value) {
                return value;
            }
            assert!(start.elapsed() < PATIENCE, "{script} is {value}, and not {wanted:?}");
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Waits until the elements' texts, with spaces between, are exactly `text`.
    #[track_caller]
    pub fn expect(&mut self, selector: &str, text: &str) -> &mut Self {
        self.wait_until(&texts_of(selector), text, |found| found == text);
        self
    }

    /// Waits until the elements' texts hold `text`.
    #[track_caller]
    pub fn wait_for(&mut self, selector: &str, text: &str) -> &mut Self {
        self.wait_until(&texts_of(selector), text, |it| {
            it.as_str().is_some_and(|it| it.contains(text))
        });
        self
    }

    pub fn visit(&mut self, address: &str) -> &mut Self {
        self.load("Page.navigate", json!({ "url": address }))
    }

    pub fn reload(&mut self) -> &mut Self {
        self.load("Page.reload", json!({}))
    }

    fn load(&mut self, method: &str, parameters: Value) -> &mut Self {
        self.value("window.isOld = true");
        self.call(method, parameters);
        self.wait_until("!window.isOld && document.readyState", "complete", |it| it == "complete");
        self
    }

    pub fn back(&mut self) -> &mut Self {
        self.value("history.back()");
        self
    }

    /// The first element that holds `text`, once it can be clicked.
    #[track_caller]
    pub fn click(&mut self, selector: &str, text: &str) -> &mut Self {
        self.click_times(1, selector, text)
    }

    #[track_caller]
    pub fn click_times(&mut self, times: u8, selector: &str, text: &str) -> &mut Self {
        let script = format!("middleOf({}, {})", json!(selector), json!(text));
        let at = self.wait_until(&script, "a place", Value::is_object);
        for count in 1..=times {
            for kind in ["mousePressed", "mouseReleased"] {
                let event = json!({ "type": kind, "x": at["x"], "y": at["y"], "button": "left", "clickCount": count });
                self.call("Input.dispatchMouseEvent", event);
            }
        }
        self
    }

    /// A newline is Enter, and a tab is Tab.
    pub fn type_in(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            match character {
                '\n' => self.press("Enter"),
                '\t' => self.press("Tab"),
                other => self.press(&other.to_string()),
            };
        }
        self
    }

    pub fn press(&mut self, key: &str) -> &mut Self {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "ArrowDown" => (40, ""),
            character => (0, character),
        };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
            self.call("Input.dispatchKeyEvent", event);
        }
        self
    }

    pub fn resize(&mut self, width: u32, height: u32) -> &mut Self {
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self
    }

    pub fn slow_down(&mut self) -> &mut Self {
        let link = json!({ "offline": false, "latency": 200, "downloadThroughput": -1, "uploadThroughput": -1 });
        self.call("Network.enable", json!({}));
        self.call("Network.emulateNetworkConditions", link);
        self
    }

    pub fn darken(&mut self) -> &mut Self {
        let dark = json!({ "features": [{ "name": "prefers-color-scheme", "value": "dark" }] });
        self.call("Emulation.setEmulatedMedia", dark);
        self
    }
}

fn texts_of(selector: &str) -> String {
    format!("texts({}).join(' ')", json!(selector))
}

impl Drop for Chromium {
    /// It ends, with all of its processes, when its pipe closes.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = std::io::copy(&mut self.answers, &mut std::io::sink());
        let _ = self.process.wait();
    }
}
