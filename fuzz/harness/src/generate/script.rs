//! Scripts and `.hsi` files in every syntax, with the names that they were made to declare.

use arbitrary::{Arbitrary, Result, Unstructured};

use super::edges::{self, list, one_in};
use crate::reference::game::{Kind, Names};

/// The longest name, in bytes.
pub const LONGEST_NAME: usize = 1024;

/// One file of a script.
#[derive(Debug, Clone)]
pub struct ScriptFile {
    /// Its text, with LF for a line end.
    pub text: String,
    /// What ends a line in the file.
    pub line_end: &'static str,
    /// How its text is stored.
    pub encoding: Encoding,
}

/// How text is stored.
#[derive(Debug, Clone, Copy, Arbitrary)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Encoding {
    Utf8,
    MarkedUtf8,
    Utf16Little,
    Utf16Big,
    Windows1252,
}

impl ScriptFile {
    /// The file.
    pub fn bytes(&self) -> Vec<u8> {
        const EURO_IN_WINDOWS_1252: u8 = 0x80;
        let text = self.text.replace('\n', self.line_end);
        let marked = format!("\u{feff}{text}");
        match self.encoding {
            Encoding::Utf8 => text.into(),
            Encoding::MarkedUtf8 => marked.into(),
            Encoding::Utf16Little => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Big => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Encoding::Windows1252 => text
                .chars()
                .map(|c| u8::try_from(c).unwrap_or(EURO_IN_WINDOWS_1252))
                .collect(),
        }
    }

    /// The number of the line that more text would be on.
    pub fn next_line(&self) -> usize {
        self.text.matches('\n').count() + 1
    }
}

/// Files with no mistake. Each may use the constants of any other for the ids of its globals.
#[derive(Debug, Clone)]
pub struct Script {
    /// There is at least one.
    pub files: Vec<ScriptFile>,
    /// What they declare.
    pub names: Names,
}

/// Lines that declare nothing, though most look as if they did.
const DECOYS: [&str; 14] = [
    "",
    " \t",
    "# global variable (9, decoy)",
    "end",
    "global variable ()",
    "$1=\"(\", trace(1) # (",
    "$1=\"a \\\", global variable (9, decoy), \"",
    "$1=\"a \\\\\" # \", global variable (9, decoy)",
    "$1=\"no end, global variable (9, decoy)",
    "script, a, begin\n  if (1) then (2)\n  global variable (9, decoy)\nend",
    "script, b (define constant (9, tag:decoy))",
    "define constant (9, enemy:decoy, 9, tag, unknown, tag:decoy)",
    "global variables (9, decoy)",
    "In Clude, not there (.HSI",
];

const PREFIXES: [(&str, Kind); 8] = [
    ("tag", Kind::Tag),
    ("hero", Kind::Hero),
    ("item", Kind::Item),
    ("map", Kind::Map),
    ("shop", Kind::Shop),
    ("atk", Kind::Attack),
    ("attack", Kind::Attack),
    ("Ite M ", Kind::Item),
];

/// What may stand between two words.
const SEPARATORS: [&str; 7] = [
    ", ",
    ",",
    "\n",
    " ,\t,",
    " # 9, decoy)\n",
    "\n\n",
    "\"a \\\\\"\n",
];

impl Script {
    /// A script of so many files.
    ///
    /// # Errors
    /// Never, as with every generator.
    pub fn of(u: &mut Unstructured<'_>, file_count: usize) -> Result<Self> {
        let mut script = Self {
            files: Vec::new(),
            names: Names::new(),
        };
        for _ in 0..file_count {
            script.files.push(ScriptFile {
                text: String::new(),
                line_end: u.choose(&["\n", "\r\n", "\r"])?,
                encoding: u.arbitrary()?,
            });
        }
        list(u, 6, |u| {
            let file = u.choose_index(file_count)?;
            let statement = match u.int_in_range(0..=2)? {
                0 => script.globals(u)?,
                1 => script.constants(u)?,
                _ => u.choose(&DECOYS)?.to_string(),
            };
            script.files[file].text += &(statement + "\n");
            Ok(())
        })?;
        Ok(script)
    }

    fn constants(&mut self, u: &mut Unstructured<'_>) -> Result<String> {
        let mut words = Vec::new();
        list(u, 3, |u| {
            let (prefix, kind) = *u.choose(&PREFIXES)?;
            let value = edges::int(u, edges::I32)?;
            let id = if kind == Kind::Attack {
                value - 1
            } else {
                value
            };
            if self.names.contains_key(&(kind, id)) {
                return Ok(());
            }
            let name = name(u, LONGEST_NAME - prefix.len() - ": ".len())?;
            words.extend([
                number(u, value)?,
                format!("{prefix}:{}{name}", u.choose(&["", " "])?),
            ]);
            // Of two names for one id, the first counts.
            if one_in(u, 6)? {
                words.extend([value.to_string(), format!("{prefix}:second")]);
            }
            self.names.insert((kind, id), name);
            Ok(())
        })?;
        block(u, &["define constant", "DefineConstant"], &words)
    }

    fn globals(&mut self, u: &mut Unstructured<'_>) -> Result<String> {
        let mut words = Vec::new();
        list(u, 2, |u| {
            let id = edges::int(u, 0..=50_000)?;
            if self.names.contains_key(&(Kind::Global, id)) {
                return Ok(());
            }
            let name = name(u, LONGEST_NAME)?;
            let spelt = if one_in(u, 3)? {
                self.constant_for(u, id)?
            } else {
                number(u, id)?
            };
            words.extend([spelt, name.clone()]);
            self.names.insert((Kind::Global, id), name);
            Ok(())
        })?;
        block(u, &["global variable", "GLOBAL\tvari able"], &words)
    }

    /// Declares a constant in any file, and returns another spelling of its name.
    fn constant_for(&mut self, u: &mut Unstructured<'_>, value: i64) -> Result<String> {
        let name = format!("Zoë's id {value}");
        let alias = format!("alias {value}");
        let words = match u.int_in_range(0..=2)? {
            0 => vec![number(u, value)?, name.clone()],
            1 => vec![
                number(u, value)?,
                alias.clone(),
                alias.to_uppercase(),
                name.clone(),
            ],
            // Of two values for one constant, the last counts.
            _ => vec!["9".into(), name.clone(), number(u, value)?, name.clone()],
        };
        let file = u.choose_index(self.files.len())?;
        self.files[file].text += &(block(u, &["define constant"], &words)? + "\n");
        Ok(name.to_uppercase().replace(' ', ""))
    }
}

fn block(u: &mut Unstructured<'_>, keywords: &[&str], words: &[String]) -> Result<String> {
    let mut text = u.choose(keywords)?.to_string();
    text += u.choose(&[" (", ", begin\n", "\nBe Gin,", "(\n"])?;
    for word in words {
        text += word;
        text += u.choose(&SEPARATORS)?;
    }
    // DOS editors end a file with a control character.
    text += u.choose(&[")", "end", " END # done", "end\x1a"])?;
    Ok(text)
}

fn number(u: &mut Unstructured<'_>, value: i64) -> Result<String> {
    Ok(match u.int_in_range(0..=7)? {
        _ if value < 0 => value.to_string(),
        3 => format!("0x{value:x}"),
        4 => format!("0X {value:X}"),
        5 => format!("0o{value:o}"),
        6 => format!("0b{value:b}"),
        7 => format!("0 0{value}"),
        _ => value.to_string(),
    })
}

fn name(u: &mut Unstructured<'_>, longest: usize) -> Result<String> {
    const USUAL: [&str; 9] = [
        "a",
        "boss count",
        "Met  King",
        "Zoë",
        "5 €",
        "a:b",
        "ending",
        "0xg",
        "a\x1b[2J",
    ];
    if one_in(u, 40)? {
        return Ok("n".repeat(longest));
    }
    Ok(u.choose(&USUAL)?.to_string())
}
