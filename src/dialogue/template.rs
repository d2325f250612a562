//! Expected output: literal bytes, with placeholders where a right program may vary.

use super::placeholder::Placeholder;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Template {
    /// No two `Bytes` are neighbours and none is empty, so equal templates have equal pieces.
    pieces: Vec<Piece>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Piece {
    Bytes(Vec<u8>),
    Placeholder(Placeholder),
    AnyLines,
}

impl Piece {
    /// How many bytes a right program may be expected to print for it.
    fn size(&self) -> usize {
        const USUAL_SIZE: usize = 10;
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Placeholder(placeholder) => {
                placeholder.example().map_or(0, str::len).max(USUAL_SIZE)
            }
            Self::AnyLines => 0,
        }
    }
}

/// One line of a [`Template`].
#[derive(Debug, Clone, PartialEq)]
pub enum Line {
    /// `text` holds no newline and no `AnyLines`.
    Text {
        text: Template,
        newline: bool,
    },
    AnyLines,
}

impl Template {
    pub fn literal(bytes: &[u8]) -> Self {
        let mut template = Self::default();
        template.push_bytes(bytes);
        template
    }

    pub fn of_lines(lines: impl IntoIterator<Item = Line>) -> Self {
        let mut template = Self::default();
        for line in lines {
            template.push_line(&line);
        }
        template
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The bytes, if there is no placeholder among them.
    pub fn as_literal(&self) -> Option<&[u8]> {
        match &self.pieces[..] {
            [] => Some(&[]),
            [Piece::Bytes(bytes)] => Some(bytes),
            _ => None,
        }
    }

    pub fn size(&self) -> usize {
        self.pieces.iter().map(Piece::size).sum()
    }

    pub fn push_bytes(&mut self, bytes: &[u8]) {
        match self.pieces.last_mut() {
            _ if bytes.is_empty() => {}
            Some(Piece::Bytes(last)) => last.extend(bytes),
            _ => self.pieces.push(Piece::Bytes(bytes.to_vec())),
        }
    }

    pub fn push(&mut self, piece: &Piece) {
        match piece {
            Piece::Bytes(bytes) => self.push_bytes(bytes),
            other => self.pieces.push(other.clone()),
        }
    }

    pub fn push_line(&mut self, line: &Line) {
        match line {
            Line::AnyLines => self.push(&Piece::AnyLines),
            Line::Text { text, newline } => {
                for piece in &text.pieces {
                    self.push(piece);
                }
                if *newline {
                    self.push_bytes(b"\n");
                }
            }
        }
    }

    pub fn ends_mid_line(&self) -> bool {
        match self.pieces.last() {
            None | Some(Piece::AnyLines) => false,
            Some(Piece::Bytes(bytes)) => !bytes.ends_with(b"\n"),
            Some(Piece::Placeholder(_)) => true,
        }
    }

    pub fn lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut text = Self::default();
        for piece in &self.pieces {
            match piece {
                Piece::Placeholder(_) => text.push(piece),
                Piece::AnyLines => {
                    end_line(&mut lines, &mut text, false);
                    lines.push(Line::AnyLines);
                }
                Piece::Bytes(bytes) => {
                    for (index, part) in bytes.split(|&byte| byte == b'\n').enumerate() {
                        if index > 0 {
                            end_line(&mut lines, &mut text, true);
                        }
                        text.push_bytes(part);
                    }
                }
            }
        }
        end_line(&mut lines, &mut text, false);
        lines
    }
}

/// Moves `text` to the end of `lines`, unless there is neither text nor a newline.
fn end_line(lines: &mut Vec<Line>, text: &mut Template, newline: bool) {
    if newline || !text.pieces.is_empty() {
        lines.push(Line::Text { text: std::mem::take(text), newline });
    }
}
