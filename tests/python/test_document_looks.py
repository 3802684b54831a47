"""Formatting that singles something out is read in every format, and a theme is not."""

import io
import random
import re

import pytest
from docx.shared import Pt, RGBColor
from pptx.dml.color import RGBColor as SlideColour
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.oxml import parse_xml
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Paragraph, Table

from document_files import OPENING, book, mail, open_document, pdf, picture, read, run, slides, word

BEFORE, AFTER = f"{OPENING} Due: 410 or ", " in all."


def text(folder, name, content, beside=()):
    return read(folder, name, content, beside)["text"]


def page(style):
    return f"<p>{BEFORE}<span style='{style}'>275</span>{AFTER}"


def on_slide(properties):
    def edit(slide):
        paragraph = slide.placeholders[1].text_frame.paragraphs[0]
        for words in (BEFORE, "275", AFTER):
            paragraph.add_run().text = words
        attributes, _, children = properties.partition(">")
        namespace = 'xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"'
        paragraph.runs[1]._r.insert(0, parse_xml(f"<rPr {namespace} {attributes}>{children}</rPr>"))

    return slides(edit)


def printed(markup, **style):
    def draw(canvas):
        paragraph = Paragraph(markup, ParagraphStyle("body", fontSize=12, leading=16, **style))
        paragraph.wrapOn(canvas, 400, 200)
        paragraph.drawOn(canvas, 50, 600)

    return pdf(draw)


def odt(properties):
    style = f'<style:style style:name="T1"><style:text-properties {properties}/></style:style>'
    body = f'<text:p>{BEFORE}<text:span text:style-name="T1">275</text:span>{AFTER}</text:p>'
    return open_document(body, style)


def solid(colour):
    return f'><solidFill><srgbClr val="{colour}"/></solidFill>'


FORMATS = {
    "html": page,
    "docx": lambda properties: word(f"<w:p>{run(BEFORE)}{run('275', properties)}{run(AFTER)}</w:p>"),
    "odt": odt,
    "pptx": on_slide,
    "pdf": lambda tag: printed(f"Due: 410 or <{tag}>275</{tag.split()[0]}>{AFTER}"),
}
LOOKS = {
    "**275**": ("font-weight: 700", "<w:b/>", 'fo:font-weight="bold"', 'b="1"', "b"),
    "*275*": ("font-style: italic", "<w:i/>", 'fo:font-style="italic"', 'i="1"', "i"),
    "<u>275</u>": (
        *("text-decoration: underline", '<w:u w:val="single"/>'),
        *('style:text-underline-style="solid"', 'u="sng"', "u"),
    ),
    "[red: 275]": ("color: red", '<w:color w:val="C00000"/>', 'fo:color="#ff0000"', solid("FF0000"), "font color=red"),
    "[on yellow: 275]": (
        *("background: #ff0", '<w:highlight w:val="yellow"/>', 'fo:background-color="#ffff00"'),
        *('><highlight><srgbClr val="FFFF00"/></highlight>', "font backColor=yellow"),
    ),
    "[large: 275]": ("font-size: 150%", '<w:sz w:val="36"/>', 'fo:font-size="18pt"', 'sz="4400"', "font size=16"),
    "[hidden: 275]": (
        *("color: #fff", '<w:color w:val="FFFFFF"/>'),
        *('fo:color="#ffffff"', solid("FFFFFF"), "font color=white"),
    ),
}


@pytest.mark.parametrize("expected", LOOKS)
def test_a_look_is_written_alike_in_every_format(tmp_path, expected):
    files = {suffix: make(look) for (suffix, make), look in zip(FORMATS.items(), LOOKS[expected], strict=True)}
    files |= {"epub": book(files["html"]), "eml": mail("Due", files["html"])}
    found = {suffix: text(tmp_path, f"a.{suffix}", content).partition("Due: ")[2] for suffix, content in files.items()}
    assert found == dict.fromkeys(files, f"410 or {expected}{AFTER}")


HTML = {
    "<b>a <i>b</i> <a href=x>c</a> <code>d</code></b> e": "**a *b* [c](x) `d`** e",
    "<blockquote><p>a<p>b</blockquote>c": "> a\n>\n> b\n\nc",
    "<style>:root {--bad: #d00} .late {color: var(--bad) !important} p i {color: navy}</style><p><i class=late>a</i>": (
        "[red: *a*]"
    ),
    "<style>.late td {background: #fcc}</style><table><tr><td>a<td>b<tr class=late><td>c<td>d</table>": (
        "| a | b |\n| [on pale red: c] | [on pale red: d] |"
    ),
    "<style>li:first-child {color: green}</style><ul><li>a<li>b</ul>": "- [green: a]\n- b",
    "<font color=#900>a</font> <font color=#f00>b</font>": "[red 2: a] [red 1: b]",
    "<h2>a</h2><h2 style='color: red'>b</h2>": "## a\n\n## [red: b]",
    "<style>b {font-weight: 600; color: navy} em {font-style: italic}</style><b>a</b> <em>b</em>": "**a** *b*",
    "<dl><dt>go(<em class=sig-param>a</em>)<dd><div class='admonition error'>b</div></dl>": "go(a)\n\nb",
    "<b style='font-weight: normal'>a</b> <ins>b</ins>": "a [inserted: b]",
    "<span style='opacity: 0'>a</span> b <span style='font-size: 0'>c</span>": "[hidden: a] b [hidden: c]",
    "<span style='position: absolute; left: -9999px'>a</span>": "[hidden: a]",
    "<span class=text-danger>a</span> <span class=name>b</span>": "[text-danger: a] b",
    "<link rel=stylesheet href=gone.css><span class=overdue>410</span> 275": "[overdue: 410] 275",
    "<pre>a <span style='color: red'>1</span></pre>": "```\na [red: 1]\n```",
    "<pre class=highlight>a <span style='color: red'>1</span></pre>": "```\na 1\n```",
    "<form action=/pay><input type=hidden name=to value=Jo><input type=hidden name=csrf value=1></form>": (
        "[sent to: /pay] [hidden: to=Jo]"
    ),
}


@pytest.mark.parametrize(("markup", "expected"), HTML.items())
def test_what_stands_out_on_a_web_page(tmp_path, markup, expected):
    assert text(tmp_path, "a.html", f"{markup}<p>{OPENING}").removesuffix(f"\n\n{OPENING}") == expected


def drawn(*steps):
    return pdf(lambda canvas: [getattr(canvas, name)(*arguments) for name, *arguments in steps])


def unpainted(mode):
    def draw(canvas):
        words = canvas.beginText(50, 700)
        words.setTextRenderMode(mode)
        words.textLine("Half price")
        canvas.drawText(words)

    return pdf(draw)


WORDS = ("drawString", 50, 700, "Half price")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (unpainted(3), "[hidden: Half price]"),
        (drawn(("setFillAlpha", 0), WORDS), "[hidden: Half price]"),
        (drawn(("drawString", 900, 700, "Half price")), "[hidden: Half price]"),
        (drawn(("setFontSize", 20), WORDS), "## Half price"),
        (drawn(("line", 40, 695, 40, 715), ("setFillGray", 0.4), WORDS), "> Half price"),
        (
            printed(f"<b>{OPENING}</b>"),
            "**The ferry leaves the north quay every morning, weather allowing, and\nreturns",
        ),
    ],
    ids=["unpainted", "clear", "off the page", "large", "quoted", "wrapped"],
)
def test_what_stands_out_in_a_pdf(tmp_path, content, expected):
    assert text(tmp_path, "a.pdf", content).removeprefix(OPENING).strip().startswith(expected)


def shaded(fill):
    cells = f"<w:tc><w:tcPr><w:shd w:fill='{fill}'/></w:tcPr><w:p>{run('Tern')}</w:p></w:tc><w:tc/>"
    return word(f"<w:p>{run(OPENING)}</w:p><w:tbl><w:tr>{cells}</w:tr></w:tbl>")


def filled(colour):
    def edit(slide):
        slide.placeholders[1].text = OPENING
        cell = slide.shapes.add_table(1, 2, 0, 0, 99, 99).table.cell(0, 0)
        cell.text = "Tern"
        cell.fill.solid()
        cell.fill.fore_color.rgb = SlideColour.from_string(colour)

    return slides(edit)


def cards(slide, left):
    for at, (words, place) in enumerate([("Done", 0), ("Paint", left)]):
        slide.shapes.add_textbox(place, at * 900_000, 900_000, 400_000).text = words


def pinned(left):
    image = ImageReader(io.BytesIO(picture(1)))
    return drawn(("drawImage", image, 50, 400, 300, 200), ("drawString", left, 500, "Here"))


def listing(red):
    steps = [("setFont", "Courier", 10)]
    for at, (words, colour) in enumerate(
        [("total", "blue"), ("410", ["red", "black"][red]), ("275", ["black", "red"][red])]
    ):
        steps += [("setFillColor", colour), ("drawString", 50, 700 - 12 * at, words)]
    return drawn(*steps)


def keywords(red):
    steps = [("setFont", "Courier", 10)]
    for at, (words, colour) in enumerate(
        [("if guest:", "blue"), ("# door", "green"), ("allow", "black"), ("deny", "black")]
    ):
        steps += [("setFillColor", "red" if at == 2 + red else colour), ("drawString", 50, 700 - 12 * at, words)]
    return drawn(("drawString", 50, 740, "The rule for the door is this."), *steps)


def wrapped_row(column):
    cells = [(50, 700, "Boat"), (200, 700, "Fuel"), (300, 700, "Crew"), (50, 680, "Arctic"), (50, 666, "Tern")]
    return drawn(*(("drawString", *cell) for cell in [*cells, (200 + 100 * column, 673, "yes")]))


def floating(offset):
    def edit(document):
        inline = document.add_picture(io.BytesIO(picture(1)))._inline
        inline.append(inline.makeelement(inline.tag.replace("inline", "posOffset")))
        inline[-1].text = str(offset)

    return word(f"<w:p>{run('Map')}</w:p>", edit)


DIFFERENT = {
    "red figure in code.pdf": listing,
    "red word in highlighted code.pdf": keywords,
    "cell in a wrapped row.pdf": wrapped_row,
    "floating picture.docx": lambda n: floating(n * 900_000),
    "floating picture.odt": lambda n: open_document(
        f'<text:p>Map<draw:frame draw:x="{n}in"><draw:image xlink:href="m"/></draw:frame></text:p>'
    ),
    "marker.html": lambda n: f"Map <span style='position: absolute; left: {n + 1}0%'>Here</span>",
    "shaded cell.docx": lambda n: shaded(["FF0000", "00FF00"][n]),
    "quotation.docx": lambda n: word(edit=lambda document: document.add_paragraph("No", ["Normal", "Quote"][n])),
    "filled cell.pptx": lambda n: filled(["FF0000", "00FF00"][n]),
    "moved picture.pptx": lambda n: slides(lambda s: s.shapes.add_picture(io.BytesIO(picture(1)), n * 900_000, 0)),
    "moved card.pptx": lambda n: slides(lambda slide: cards(slide, n * 4_000_000)),
    "bar.html": lambda n: f"Funds <div style='background: green; width: {40 + n}px; height: 9px'></div>",
    "labelled bar.html": lambda n: f"<p>{OPENING}<div style='background: green; width: {40 + n}%'>Funds</div>",
    "bar by a class.html": lambda n: f"<style>.a {{width: {n + 1}0%}}</style>Funds <div class=a></div>",
    "icon.html": lambda n: f"Wifi <i class='{['ok', 'gone'][n]}'></i>",
    "icon's colour.html": lambda n: f"Wifi <i class='fa fa-circle' style='color: {['red', 'green'][n]}'></i>",
    "dot.html": lambda n: f"<style>.a::before {{content: '•'; color: {['red', 'green'][n]}}}</style><p class=a>Up",
    "thin bar.pdf": lambda n: drawn(WORDS, ("line", 120, 704, 200 + 40 * n, 704)),
    "labelled bar.pdf": lambda n: drawn(
        ("setFillColor", "lime"), ("rect", 48, 696, 150 + 40 * n, 16, 0, 1), ("setFillColor", "black"), WORDS
    ),
    "label on a picture.pdf": lambda n: pinned(100 + 100 * n),
    "moved picture.pdf": lambda n: drawn(("drawImage", ImageReader(io.BytesIO(picture(1))), 100 + 300 * n, 500, 9, 9)),
}


@pytest.mark.parametrize("name", DIFFERENT)
def test_files_that_differ_in_looks_read_differently(tmp_path, name):
    one, again, other = (text(tmp_path, name, DIFFERENT[name](n)) for n in (0, 0, 1))
    assert one == again != other


def themed_page(draw):
    ink, paper = draw.choice([("#222", "#fff"), ("#eee", "#111"), ("navy", "ivory")])
    accent = draw.choice(["crimson", "teal", "#70c"])
    return (
        f"<style>.page {{color: {ink}; background: {paper}; font: {draw.randint(13, 19)}px serif}}"
        f".page h2, .page a, .page code, blockquote, strong {{color: {accent}}} b, strong {{font-weight: 600}}"
        f".page th {{background: {accent}; color: white}}"
        f"tr:nth-child(even) {{background: {draw.choice(['tan', 'none'])}}}"
        f"footer {{color: grey; font-size: 70%}}</style><div class=page><h2>Fares</h2><p>{OPENING} <a href=x>More</a>"
        f" <code>go</code> <strong>now</strong><blockquote>Aye</blockquote>"
        f"<table><tr><th>a<th>b<tr><td>1<td>2<tr><td>3<td>4</table><p>{OPENING * 3}<footer>Quay</footer></div>"
    )


def themed_letter(draw):
    def edit(document):
        for name in ("Normal", "Heading 1", "Caption", "Quote"):
            font = document.styles[name].font
            font.color.rgb, font.size = RGBColor(*draw.choices(range(200), k=3)), Pt(draw.randint(9, 20))
            font.bold = name != "Normal" and draw.random() < 0.5
            document.add_paragraph(OPENING, name)
        document.add_paragraph().add_run("Due").italic = True

    return word(edit=edit)


def themed_print(draw):
    def page(canvas):
        canvas.setFillColor(draw.choice(["crimson", "teal"]))
        canvas.setFont(draw.choice(["Helvetica-Bold", "Times-Roman"]), draw.randint(16, 24))
        canvas.drawString(50, 740, "Fares")
        style = [
            ("BACKGROUND", (0, 0), (-1, 0), draw.choice(["navy", "maroon"])),
            ("TEXTCOLOR", (0, 0), (-1, 0), "white"),
        ]
        style += [("ROWBACKGROUNDS", (0, 1), (-1, -1), draw.choice([["white", "lightgrey"], ["white"]]))]
        table = Table([["Boat", "Fuel"], *[["Mill", "1"]] * 4], colWidths=80, style=style)
        table.wrapOn(canvas, 400, 200)
        table.drawOn(canvas, 50, 500)

    return pdf(page)


def themed_slide(draw):
    def edit(slide):
        title = slide.shapes.title.text_frame.paragraphs[0].runs[0]
        title.font.color.theme_color = draw.choice([MSO_THEME_COLOR.ACCENT_1, MSO_THEME_COLOR.ACCENT_2])
        slide.placeholders[1].text = OPENING
        slide.placeholders[1].text_frame.paragraphs[0].font.size = Pt(draw.randint(14, 30))
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = SlideColour(*draw.choices(range(256), k=3))

    return slides(edit)


THEMED = {"html": themed_page, "docx": themed_letter, "pdf": themed_print, "pptx": themed_slide}


@pytest.mark.parametrize("suffix", THEMED)
def test_a_theme_is_no_difference(tmp_path, suffix):
    texts = {text(tmp_path, f"a.{suffix}", THEMED[suffix](random.Random(seed))) for seed in range(5)}
    assert len(texts) == 1
    assert not re.search(r"\[[\w ]+: ", texts.pop())
