//! Finds where the outermost commands of a shell script begin. It knows enough of the grammar of sh and bash to skip
//! what is nested, and returns `None` for a script that it cannot parse.

use std::ops::Range;

/// The scanner recurses, so it gives up on deeper nesting before the stack overflows.
const MAX_DEPTH: usize = 64;
/// The longest operators come first, so that `;;` is not read as `;`.
const OPERATORS: [&str; 19] =
    [";;&", "<<<", "<<-", ";;", ";&", "&&", "||", "|&", "<<", "<&", ">&", ">|", ";", "&", "|", "<", ">", "(", ")"];

/// A place between two outermost commands.
#[derive(Clone, Copy)]
pub(super) struct Boundary {
    /// The offset of the `&&` or `||`, or else of the second command.
    pub at: usize,
    /// True if `&&` or `||` joins the two.
    pub is_conditional: bool,
}

pub(super) struct HereDocument {
    /// The offset of the `<<`.
    pub operator: usize,
    /// The document's lines, including the delimiter that ends it.
    pub body: Range<usize>,
}

#[derive(Default)]
pub(super) struct Outline {
    pub boundaries: Vec<Boundary>,
    pub here_documents: Vec<HereDocument>,
    /// Only blanks and comments follow this offset.
    pub end: usize,
}

pub(super) fn outline(script: &str) -> Option<Outline> {
    Scanner { text: script.as_bytes(), at: 0, depth: 0 }.commands(false)
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a [u8]),
    Operator(&'static str),
    /// A whole `((...))`.
    Arithmetic,
    Newline,
}

/// A compound command that has not ended yet.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// A command that ends with this word or operator.
    Until(&'static [u8]),
    CaseSubject,
    CasePattern,
    CaseBody,
}

/// Where the next token stands in the grammar.
struct Position {
    open: Vec<Open>,
    /// True where a word such as `if` is reserved.
    takes_keyword: bool,
    /// True where a newline does not end the command, as after `|`.
    is_unfinished: bool,
}

impl Position {
    fn advance(&mut self, token: Token, previous: Token) -> Option<()> {
        let (innermost, took_keyword) = (self.open.last().copied(), self.takes_keyword);
        let is_function_name = self.is_unfinished && previous == Token::Word(b"function");
        (self.takes_keyword, self.is_unfinished) = (true, false);
        match (innermost, token) {
            (Some(Open::CaseSubject), Token::Word(b"in"))
            | (Some(Open::CaseBody), Token::Operator(";;" | ";&" | ";;&")) => {
                *self.open.last_mut()? = Open::CasePattern;
            }
            (Some(Open::CasePattern), Token::Operator(")")) => *self.open.last_mut()? = Open::CaseBody,
            (Some(Open::CasePattern), Token::Word(b"esac")) | (Some(Open::Until(b"]]")), Token::Word(b"]]")) => {
                self.open.pop();
            }
            (Some(Open::CaseSubject | Open::CasePattern | Open::Until(b"]]")), _) | (_, Token::Arithmetic) => {}
            (_, Token::Operator("(")) => self.open.push(Open::Until(b")")),
            (_, Token::Operator(")")) => {
                self.close(Open::Until(b")"))?;
                // A function's body follows its `()`.
                self.is_unfinished = previous == Token::Operator("(");
            }
            (_, Token::Operator("&&" | "||" | "|" | "|&")) => self.is_unfinished = true,
            (_, Token::Word(_)) if is_function_name => self.is_unfinished = true,
            (_, Token::Word(word)) if took_keyword => self.first_word(word)?,
            (_, token) => self.takes_keyword = matches!(token, Token::Operator(";" | "&")),
        }
        Some(())
    }

    fn first_word(&mut self, word: &[u8]) -> Option<()> {
        match word {
            b"if" => self.open.push(Open::Until(b"fi")),
            b"while" | b"until" => self.open.push(Open::Until(b"done")),
            b"for" | b"select" => {
                self.open.push(Open::Until(b"done"));
                self.takes_keyword = false;
            }
            b"{" => self.open.push(Open::Until(b"}")),
            b"[[" => self.open.push(Open::Until(b"]]")),
            b"case" => self.open.push(Open::CaseSubject),
            b"fi" => self.close(Open::Until(b"fi"))?,
            b"done" => self.close(Open::Until(b"done"))?,
            b"}" => self.close(Open::Until(b"}"))?,
            b"esac" => self.close(Open::CaseBody)?,
            b"function" => self.is_unfinished = true,
            b"then" | b"elif" | b"else" | b"do" | b"!" | b"time" => {}
            _ => self.takes_keyword = false,
        }
        Some(())
    }

    fn close(&mut self, expected: Open) -> Option<()> {
        (self.open.pop()? == expected).then_some(())
    }
}

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    depth: usize,
}

impl<'a> Scanner<'a> {
    /// Reads to the end of the script or, if `is_nested`, past the `)` that closes a substitution.
    fn commands(&mut self, is_nested: bool) -> Option<Outline> {
        let mut outline = Outline::default();
        let mut position = Position { open: Vec::new(), takes_keyword: true, is_unfinished: false };
        let mut previous = Token::Newline;
        let mut is_between = true;
        // The here-documents whose bodies start after the next newline.
        let mut unread = Vec::new();
        while self.skip_blanks() {
            let (start, token) = (self.at, self.token()?);
            let is_outermost = position.open.is_empty();
            if token == Token::Newline {
                for (operator, delimiter, strips_tabs) in unread.drain(..) {
                    let body = self.here_document(delimiter, strips_tabs)?;
                    outline.end = body.end;
                    outline.here_documents.push(HereDocument { operator, body });
                }
                is_between |= is_outermost && !position.is_unfinished;
                position.takes_keyword = true;
                continue;
            }
            if is_outermost && is_nested && token == Token::Operator(")") {
                return unread.is_empty().then_some(outline);
            }
            if std::mem::take(&mut is_between) {
                outline.boundaries.push(Boundary { at: start, is_conditional: false });
            }
            match token {
                Token::Operator(operator @ ("<<" | "<<-")) => {
                    self.skip_blanks();
                    let Token::Word(delimiter) = self.token()? else { return None };
                    unread.push((start, delimiter, operator == "<<-"));
                }
                Token::Operator("&&" | "||") if is_outermost => {
                    outline.boundaries.push(Boundary { at: start, is_conditional: true });
                }
                Token::Operator(";") => is_between = is_outermost,
                Token::Operator("&") if is_outermost && self.peek() != Some(b'>') => {
                    // `&` puts the whole chain of `&&` and `||` before it into the background, so that stays whole.
                    while outline.boundaries.pop_if(|it| it.is_conditional).is_some() {}
                    is_between = true;
                }
                _ => {}
            }
            position.advance(token, previous)?;
            (previous, outline.end) = (token, self.at);
        }
        let is_complete = position.open.is_empty() && !position.is_unfinished && unread.is_empty();
        (is_complete && !is_nested).then_some(outline)
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn next(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text.as_bytes());
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    /// Reads up to the next newline.
    fn line(&mut self) -> &'a [u8] {
        let line = self.rest().split(|&byte| byte == b'\n').next().unwrap_or_default();
        self.at += line.len();
        line
    }

    /// Skips blanks and a comment, and returns whether any text is left.
    fn skip_blanks(&mut self) -> bool {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.eat("#") {
            self.line();
        }
        self.peek().is_some()
    }

    fn token(&mut self) -> Option<Token<'a>> {
        let start = self.at;
        if self.eat("\n") {
            return Some(Token::Newline);
        }
        if self.eat("((") {
            return self.parentheses(2).map(|()| Token::Arithmetic);
        }
        if self.eat("<(") || self.eat(">(") {
            self.nested(|it| it.commands(true))?;
        } else if let Some(operator) = OPERATORS.into_iter().find(|operator| self.eat(operator)) {
            return Some(Token::Operator(operator));
        }
        while self.peek().is_some_and(|byte| !b" \t\n;&|<>()".contains(&byte)) {
            match self.next()? {
                // `=(` opens an array, and the others open an extended glob pattern.
                b'=' if self.eat("(") => _ = self.nested(|it| it.commands(true))?,
                b'?' | b'*' | b'+' | b'@' | b'!' if self.eat("(") => self.parentheses(1)?,
                byte => self.unquoted(byte)?,
            }
        }
        Some(Token::Word(&self.text[start..self.at]))
    }

    /// Skips the quotation or substitution that this byte has opened, if any.
    fn unquoted(&mut self, byte: u8) -> Option<()> {
        match byte {
            b'\'' => self.until(b'\'', |_, _| Some(())),
            b'$' if self.eat("'") => self.until(b'\'', Self::escape),
            b'"' => self.until(b'"', Self::in_double_quotes),
            _ => self.in_double_quotes(byte),
        }
    }

    fn in_double_quotes(&mut self, byte: u8) -> Option<()> {
        match byte {
            b'`' => self.until(b'`', Self::escape),
            b'$' if self.eat("$") => Some(()),
            b'$' if self.eat("((") => self.parentheses(2),
            b'$' if self.eat("(") => self.nested(|it| it.commands(true)).map(drop),
            b'$' if self.eat("{") => self.until(b'}', Self::unquoted),
            _ => self.escape(byte),
        }
    }

    fn escape(&mut self, byte: u8) -> Option<()> {
        if byte == b'\\' { self.next().map(drop) } else { Some(()) }
    }

    fn until(&mut self, end: u8, inside: fn(&mut Self, u8) -> Option<()>) -> Option<()> {
        self.nested(|scanner| {
            loop {
                match scanner.next()? {
                    byte if byte == end => return Some(()),
                    byte => inside(scanner, byte)?,
                }
            }
        })
    }

    fn parentheses(&mut self, mut open: usize) -> Option<()> {
        self.nested(|scanner| {
            while open > 0 {
                match scanner.next()? {
                    b'(' => open += 1,
                    b')' => open -= 1,
                    byte => scanner.unquoted(byte)?,
                }
            }
            Some(())
        })
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let result = read(self)?;
        self.depth -= 1;
        Some(result)
    }

    fn here_document(&mut self, delimiter: &[u8], strips_tabs: bool) -> Option<Range<usize>> {
        let last_line: Vec<_> = delimiter.iter().copied().filter(|byte| !b"'\"\\".contains(byte)).collect();
        let start = self.at;
        let is_quoted = last_line.len() < delimiter.len();
        let mut is_continued = false;
        while self.peek().is_some() {
            let line = self.line();
            self.eat("\n");
            let indent = line.iter().take_while(|&&byte| strips_tabs && byte == b'\t').count();
            if !is_continued && line[indent..] == last_line {
                return Some(start..self.at);
            }
            is_continued = !is_quoted && line.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        }
        None
    }
}
