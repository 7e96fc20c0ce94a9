//! Draws panels of monospaced text as SVG. A picture has its own opaque background, so it reads the same on a light
//! page and a dark one.

pub const WIDTH: usize = 880;
/// The space around and between panels.
pub const GAP: usize = 14;
const PADDING: usize = 12;
const FONT_SIZE: usize = 13;
/// No less than a character's width in any of the fonts.
const COLUMN_WIDTH: usize = 8;
const LINE_HEIGHT: usize = 18;
const FONTS: &str = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'Liberation Mono', 'DejaVu Sans Mono', monospace";

const BACKGROUND: &str = "#11161d";
const PANEL: &str = "#1c232d";
const BORDER: &str = "#46505e";
const HIGHLIGHT: &str = "#1d4030";

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Heading,
    /// The picture's own words, as opposed to what it quotes.
    Remark,
    Highlighted,
}

impl Style {
    fn attributes(self) -> &'static str {
        match self {
            Self::Plain => r##"fill="#e4e9f0""##,
            Self::Heading => r##"fill="#8cc4ff" font-weight="bold""##,
            Self::Remark => r##"fill="#aab4c2" font-style="italic""##,
            Self::Highlighted => r##"fill="#b9f5cd""##,
        }
    }
}

pub struct Line {
    pub style: Style,
    pub text: String,
}

/// Each line of `text`, in one style.
pub fn styled(style: Style, text: &str) -> Vec<Line> {
    let line = |text: &str| Line {
        style,
        text: text.to_owned(),
    };
    text.lines().map(line).collect()
}

/// Where a panel's top left corner is, and how wide it is.
#[derive(Clone, Copy)]
pub struct Place {
    pub left: usize,
    pub top: usize,
    pub width: usize,
}

#[derive(Default)]
pub struct Picture {
    elements: String,
    bottom: usize,
}

impl Picture {
    /// Draws a titled box around `lines`, and returns the place below it.
    pub fn panel(&mut self, place: Place, title: &str, lines: &[Line]) -> Place {
        let Place { left, top, width } = place;
        let columns = (width - 2 * PADDING) / COLUMN_WIDTH;
        assert!(title.chars().count() <= columns, "{title:?} does not fit its panel");
        let text_left = left + PADDING;
        let title_baseline = top + PADDING + FONT_SIZE;
        let mut content = format!(
            "<text x=\"{text_left}\" y=\"{title_baseline}\" fill=\"#ffffff\" font-weight=\"bold\">{}</text>\n",
            escape(title)
        );
        let mut row_top = top + PADDING + LINE_HEIGHT + PADDING / 2;
        for line in lines {
            for row in wrap(&line.text, columns) {
                content += &draw_row(Place { top: row_top, ..place }, line.style, &row);
                row_top += LINE_HEIGHT;
            }
        }
        let height = row_top + PADDING - top;
        self.elements += &format!(
            "<rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" rx=\"6\" fill=\"{PANEL}\" stroke=\"{BORDER}\"/>\n{content}"
        );
        let below = top + height + GAP;
        self.bottom = self.bottom.max(below);
        Place { top: below, ..place }
    }

    /// `description` is for those who cannot see the picture.
    pub fn finish(self, description: &str) -> String {
        let Self { elements, bottom } = self;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{bottom}\" viewBox=\"0 0 {WIDTH} {bottom}\" \
             role=\"img\" font-family=\"{FONTS}\" font-size=\"{FONT_SIZE}\">\n\
             <!-- Made by `UPDATE_DOCS=1 cargo test manual`. -->\n\
             <title>{}</title>\n\
             <rect width=\"{WIDTH}\" height=\"{bottom}\" rx=\"10\" fill=\"{BACKGROUND}\"/>\n\
             {elements}</svg>\n",
            escape(description)
        )
    }
}

fn draw_row(Place { left, top, width }: Place, style: Style, row: &str) -> String {
    let text_left = left + PADDING;
    let attributes = style.attributes();
    let mut drawn = String::new();
    if style == Style::Highlighted {
        let band_left = left + PADDING / 2;
        let band_width = width - PADDING;
        drawn += &format!(
            "<rect x=\"{band_left}\" y=\"{top}\" width=\"{band_width}\" height=\"{LINE_HEIGHT}\" fill=\"{HIGHLIGHT}\"/>\n"
        );
    }
    let baseline = top + FONT_SIZE;
    drawn
        + &format!(
            "<text x=\"{text_left}\" y=\"{baseline}\" {attributes} xml:space=\"preserve\">{}</text>\n",
            escape(row)
        )
}

/// Breaks a line between words. The rows after the first are indented.
fn wrap(line: &str, columns: usize) -> Vec<String> {
    let mut rows = Vec::new();
    let mut row = String::new();
    for word in line.split_inclusive(' ') {
        if row.chars().count() + word.trim_end().chars().count() > columns {
            rows.push(row.trim_end().to_owned());
            row = "  ".to_owned();
        }
        row += word;
        assert!(
            row.trim_end().chars().count() <= columns,
            "{word:?} is wider than its panel"
        );
    }
    rows.push(row);
    rows
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[test]
fn markup_in_a_picture_stays_text_and_a_long_line_is_wrapped() {
    let mut picture = Picture::default();
    let place = Place {
        left: 0,
        top: 0,
        width: 2 * PADDING + 12 * COLUMN_WIDTH,
    };
    picture.panel(place, "<b>", &styled(Style::Plain, "a && <script> b"));
    let svg = picture.finish("</title>");
    crate::support::assert_has(
        &svg,
        &[
            ">&lt;b&gt;<",
            ">a &amp;&amp;<",
            ">  &lt;script&gt; b<",
            ">&lt;/title&gt;<",
        ],
    );
}
