"""What each reader makes of a file. `#` in an expected text stands for the hash of a fingerprint."""

import io
import random
import re
import zipfile

import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from PIL import Image, ImageDraw, ImageFont
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import MSO_SHAPE
from pptx.opc.package import Part as SlidePart
from pptx.opc.packuri import PackURI as SlideURI
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import Annotation, PDFArray, PDFDictionary, PDFName, PDFString
from reportlab.platypus import Paragraph, Table

import programs
from document_files import OPENING, book, mail, open_document, pdf, picture, read, run, slides, strict, word, zipped
from neardup_udfs.common.errors import InputError


def text(folder, name, content, beside=()):
    return re.sub(r"unread:[0-9a-f]{16}", "#", read(folder, name, content, beside)["text"])


HTML = {
    "Turn <b>it</b>\n off.<br>Wait.<!-- no -->": "Turn **it** off.\nWait.",
    "<pre>if a:\n  <b>b</b>()</pre>Use <code>x</code><code>y</code>.": "```\nif a:\n  **b**()\n```\n\nUse `xy`.",
    "<code><a href=f.html>f</a></code> <a href=http://a.b>http://a.b</a>": "[`f`](f.html) http://a.b",
    "<ol start=4><li>a<ul><li>b</ul><li value=9>c</ol><ol type=I><li>d</ol>": "4. a\n  - b\n9. c\n\nI. d",
    "<table><tr><td>a<td><td>c<tr><td rowspan=2>d<td colspan=2>e<tr><td>f<td></table>": (
        "| a | | c |\n| d | e | 〃 |\n| 〃 | f | |"
    ),
    "10<sup>4</sup> H<sub>2</sub>O <del>old </del>new": "10^{4} H_{2}O ~~old~~ new",
    "<style>.gone {text-decoration: red line-through}</style><ul class=gone><li>Tea</ul>": "- ~~Tea~~",
    "<style>h1::after {content: ' DRAFT'}</style><h1>Fares</h1>": "# Fares DRAFT",
    "5 m<span style='vertical-align: super'>3</span>": "5 m^{3}",
    "<p hidden>Closed</p><p style='display: none'>Full</p>Open": "[hidden: Closed]\n\n[hidden: Full]\n\nOpen",
    "<input type=checkbox checked>Bike <input value=2> <textarea>Late</textarea>": "☑ Bike 2 Late",
    "<select><option>Single<option selected>Return</select>": "☐ Single ☑ Return",
    "<math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>": "(a)/(b^{2})",
    "<nav>Home</nav><h2>Fares<a href=#f>¶</a></h2><footer>Adults</footer>": "## Fares\n\n<footer>\n\nAdults",
    "<iframe srcdoc='<p>Inner'></iframe>Outer</body></html><p>After": "Inner\n\nOuter\n\nAfter",
    '<ac:structured-macro ac:name="warning"><ac:parameter ac:name="title">Ice</ac:parameter></ac:structured-macro>': (
        "[structured-macro: warning] [title: Ice]"
    ),
    "<ac:plain-text-body><![CDATA[a > b]]></ac:plain-text-body>": "```\na > b\n```",
    "See <img src=a.png alt='Route [2]'>": "See ![Route (2)](#)",
    f"<p>{OPENING * 3}<script src=menu.js></script><script>count('visit')</script>": OPENING * 3,
    "<p class='note line-through'>Tea": "~~Tea~~",
    "<meta http-equiv=refresh content='0; url=new.html'>Moved": "[](new.html)\n\nMoved",
    "5 <font face=Symbol>m</font>g <input> <input value=2>": "5 μg ___ 2",
    "<style>b::before {content: '-' attr(data-n)}</style><b data-n=5>0</b>": "-50",
    "<math><msup><mrow><mi>a</mi><mi>b</mi></mrow><mn>2</mn></msup></math>": "(ab)^{2}",
    "<nav><a href=/>Home</a><p>Go to<p>Lot 5 must not be used.</nav>Fares": "Lot 5 must not be used.\n\nFares",
    "See <a href=http://a.b/c#d>🔗</a> <u>or</u> <b style='text-decoration: overline'>CS</b>": (
        "See [🔗](http://a.b/c#d) <u>or</u> [overlined: **CS**]"
    ),
    "Bell \x07 rings": "Bell ␇ rings",
}
RST = {
    "Fares\n=====\n\nPay ``here``, *now*.\n\n3. One\n4. Two": "# Fares\n\nPay `here`, *now*.\n\n3. One\n4. Two",
    ":func:`~os.stat`, :ref:`this <x>` and `that <http://a.b>`_.": "`stat()`, [this](ref:x) and [that](http://a.b).",
    ":removed:`Tea` at :pep:`8`": ":removed:`Tea` at **[PEP 8](https://peps.python.org/pep-0008/)**",
    "Run::\n\n  a\n    b\n\n.. code-block:: sh\n\n   c": "Run:\n\n```\na\n  b\n```\n\n```\nc\n```",
    ".. function:: go(a)\n   :async:\n\n   Goes.": "go(a)\n\n:async:\n\nGoes.",
    ".. versionadded:: 2\n   Tea.": "New in version 2: Tea.",
    ".. only:: winter\n\n   Skates.\n\n.. warning:: Ice.": "Only: winter\n\nSkates.\n\nWarning\n\nIce.",
    "Top\n\n.. include:: secret.txt": "Top\n\n![include](#)",
    ".. raw:: html\n   :file: secret.txt": ".. raw:: html :file: secret.txt ![](#)",
    ".. csv-table::\n   :file: secret.txt": ".. csv-table:: :file: secret.txt ![](#)",
    ".. module:: quay\n.. class:: Boat()\n\n   .. method:: Boat.go": "<!-- module quay -->\n\nclass quay.Boat\n\ngo()",
    "See :ref:`Set-up`.\n\n.. a remark": "See [](ref:set-up).\n\n<!-- a remark -->",
    "An *open mark and nowhere_.": "An *open mark and nowhere_.",
}
ASCIIDOC = {
    "= Fares\n:port: 80\n\nUse *port* {port} or `a_b_`. {unset}": "# Fares\n\nUse **port** 80 or `a_b_`. {unset}",
    "Fares\n=====\n\n-f::\n--force::\n\tOverwrites.\n+\nAlways.": "# Fares\n\n-f\n\n--force\n\nOverwrites.\n\nAlways.",
    "[start=3]\n. One\n.. Sub\n. Two\n\nThen\n\n* [x] Paid": "3. One\n  a. Sub\n4. Two\n\nThen\n\n- ☑ Paid",
    "[source,sh]\n----\na *b*\n  c\n----\n\n d": "```\na *b*\n  c\n```\n\n```\nd\n```",
    '[cols="1,1,1"]\n|===\n|a |b |c\n|d\n|\n|f\n|===': "| a | b | c |\n| d | | f |",
    "https://a.b/x_y_[Site] H~2~O [.line-through]#old#": "[Site](https://a.b/x_y_) H_{2}O ~~old~~",
    "NOTE: Ice.\n\ninclude::secret.txt[]\n\nifdef::winter[]": "Note\n\nIce.\n\n![include](#)\n\nifdef::winter[]",
    "= go(1)\n\n== NAME\n\n// a remark": "# go(1) Manual Page\n\n## NAME\n\n<!-- a remark -->",
    "{sys:echo ran} sys::[echo ran]": "{sys:echo ran} sys::[echo ran]",
}
MARKDOWN = {
    "*As*  written <!-- x -->\n\n1. a\n1. b": "*As*  written <!-- x -->\n\n1. a\n1. b",
    "![Map](a.png) ![b][r] <img src='c.png'>\n\n[r]: b.png": "![Map](#) ![b](#) ![](#)\n\n[r]: b.png",
    "`![a](a.png)`\n\n```\n![a](a.png)\n```": "`![a](a.png)`\n\n```\n![a](a.png)\n```",
}


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        (suffix, *case)
        for suffix, cases in {"html": HTML, "rst": RST, "adoc": ASCIIDOC, "md": MARKDOWN}.items()
        for case in cases.items()
    ],
)
def test_markup(tmp_path, monkeypatch, suffix, source, expected):
    monkeypatch.chdir(tmp_path)
    assert text(tmp_path, f"a.{suffix}", source, {"secret.txt": "Not part of the page"}) == expected


def test_a_txt_file_is_parsed_only_when_it_is_plainly_markup(tmp_path):
    prose = "Minutes\n=======\n\nWe *must* go:: soon.\n\n  Indented"
    assert text(tmp_path, "a.txt", prose) == prose
    assert text(tmp_path, "a.rst.txt", "*Go*") == "Go"
    assert text(tmp_path, "a.txt", "Go\n===\n\n:mod:`a` :mod:`b`") == "# Go\n\n`a` `b`"
    assert text(tmp_path, "a.txt", "= Go\n\nlink:a[A] link:b[B]") == "# Go\n\n[A](a) [B](b)"


def test_one_file_does_not_change_how_the_next_is_parsed(tmp_path):
    before = text(tmp_path, "b.rst", "`a` :gone:`b`")
    text(tmp_path, "a.rst", ".. role:: gone(sup)\n.. default-role:: sub\n\n:gone:`b`")
    assert text(tmp_path, "b.rst", "`a` :gone:`b`") == before


def field(instruction, result="", form=""):
    marks = [
        f'<w:r><w:fldChar w:fldCharType="{step}">{form * (step == "begin")}</w:fldChar></w:r>'
        for step in ("begin", "separate", "end")
    ]
    return f"{marks[0]}<w:r><w:instrText>{instruction}</w:instrText></w:r>{marks[1]}{result}{marks[2]}"


WORD = {
    run("10") + run("4", '<w:vertAlign w:val="superscript"/>'): "10^{4}",
    run("Te", "<w:strike/>") + run("a", "<w:strike/>") + run("!", '<w:strike w:val="0"/>'): "~~Tea~~!",
    f"<w:del><w:r><w:delText>20</w:delText></w:r></w:del><w:ins>{run('25')}</w:ins>": "~~20~~ [inserted: 25]",
    run("Jo") + "<w:r><w:tab/><w:tab/></w:r>" + run("x"): "Jo\t\tx",
    run("  late: true", '<w:rFonts w:ascii="Courier New"/>'): "```\n  late: true\n```",
    run("   late"): "   late",
    "<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val='1'/></w14:checkbox></w:sdtPr></w:sdt>"
    + run(" Paid"): "☑ Paid",
    run("mw ", "<w:caps/>") + run("Yes", '<w:highlight w:val="red"/>'): "MW [on red: Yes]",
    run("Yes", '<w:u w:val="single"/>') + run(" / No", '<w:u w:val="none"/>'): "<u>Yes</u> / No",
    run("Fare") + run("waived", "<w:vanish/>"): "Fare [hidden: waived]",
    run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"): "5 μg",
    run("A") + '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/><w:sym w:font="Wingdings" w:char="F04A"/></w:r>': (
        "A☑![symbol](#)"
    ),
    field('HYPERLINK "http://a.b" \\l "c"', run("Si") + run("te")): "[Site](http://a.b#c)",
    run("Page ") + field("PAGE", run("3")): "Page",
    field("FORMCHECKBOX", form="<w:ffData><w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox></w:ffData>"): "☑",
    field(
        "FORMDROPDOWN",
        form="<w:ffData><w:ddList><w:result w:val='1'/><w:listEntry w:val='Single'/><w:listEntry w:val='Return'/>"
        "</w:ddList></w:ffData>",
    ): "Return",
    '<w:fldSimple w:instr="MERGEFIELD Fare"/>': "[field: MERGEFIELD Fare]",
    "<m:oMath><m:f><m:num><m:t>a</m:t></m:num><m:den><m:t>b</m:t></m:den></m:f></m:oMath>": "(a)/(b)",
    run("A") + "<w:novelty w:val='1'/>": "A![](#)",
}


@pytest.mark.parametrize(("runs", "expected"), WORD.items())
def test_word_runs(tmp_path, runs, expected):
    assert text(tmp_path, "a.docx", word(f"<w:p>{runs}</w:p>")) == expected


def test_word_parts_styles_and_numbers(tmp_path):
    def edit(document):
        document.sections[0].header.paragraphs[0].text = "Draft"
        document.sections[0].footer.paragraphs[0].text = "Crew only"
        document.add_heading("Fares", 1)
        for step in ("Queue", "Pay"):
            document.add_paragraph(step, "List Number")
        numbering = document.part.numbering_part.element
        pattern = numbering.num_having_numId(document.styles["List Number"].element.pPr.numPr.numId.val).abstractNumId
        again = numbering.add_num(pattern.val)
        again.add_lvlOverride(0).add_startOverride(7)
        document.add_paragraph("Board", "List Number")._p.pPr.get_or_add_numPr().get_or_add_numId().val = again.numId
        document.styles["Strong"].font.strike = True
        document.add_comment(document.add_paragraph().add_run("Dogs", "Strong"), "Ask first", "Jo")
        table = document.add_table(2, 2)
        table.cell(0, 0).text, table.cell(1, 1).text = "a", "d"
        included = Part(PackURI("/word/more.html"), "text/html", b"<p>No <s>bikes</s>", document.part.package)
        key = document.part.relate_to(included, "http://example.org/relationships/aFChunk")
        body = document.element.body
        body.sectPr.addprevious(body.makeelement(f"{{{body.nsmap['w']}}}altChunk", {f"{{{body.nsmap['r']}}}id": key}))

    assert text(tmp_path, "a.docx", word(edit=edit)).split("\n\n") == [
        *("Draft", "# Fares", "1. Queue\n2. Pay\n7. Board", "**~~Dogs~~** [comment by Jo: Ask first]"),
        *("| a | |\n| | d |", "No ~~bikes~~", "Crew only"),
    ]


def flow(flowable):
    def draw(canvas):
        flowable.wrapOn(canvas, 400, 200)
        flowable.drawOn(canvas, 50, 600)

    return draw


def labelled(draw):
    return lambda canvas: (canvas.drawString(50, 700, "Fare"), draw(canvas))


def annotation(kind, **entries):
    class Made(Annotation):
        def Dict(self):
            return PDFDictionary({"Subtype": PDFName(kind), "Rect": PDFArray([48, 696, 78, 712]), **entries})

    return labelled(lambda canvas: canvas._addAnnotation(Made()))


def code(canvas):
    canvas.setFont("Courier", 10)
    for at, (indent, line) in enumerate([(0, "ferry:"), (2, "late: true")]):
        canvas.drawString(50 + 6 * indent, 700 - 12 * at, line)


PDF = {
    "Hold 10^{4} l of H_{2}O, ~~not~~ [more](http://a.b/c).": flow(
        Paragraph('Hold 10<super>4</super> l of H<sub>2</sub>O, <strike>not</strike> <a href="http://a.b/c">more</a>.')
    ),
    "| boat | fuel | crew |\n| Tern | | yes |": flow(
        Table([["boat", "fuel", "crew"], ["Tern", "", "yes"]], style=[("GRID", (0, 0), (-1, -1), 1, "black")])
    ),
    "| debit | credit |\n| | 500 |": flow(Table([["debit", "credit"], ["", "500"]], colWidths=100)),
    "Fare 12.50": labelled(lambda c: c.acroForm.textfield(name="f", value="12.50", x=78, y=696, height=16)),
    "Fare Return": labelled(
        lambda c: c.acroForm.choice(name="f", value="Return", options=["Single", "Return"], x=78, y=696, height=16)
    ),
    "☑ Fare": labelled(lambda c: c.acroForm.checkbox(name="f", checked=True, x=30, y=696, size=14)),
    "☐ Fare": labelled(lambda c: c.acroForm.checkbox(name="f", x=30, y=696, size=14)),
    "Fare [comment: Too low]": annotation("Text", Contents=PDFString("Too low"), Rect=PDFArray([80, 696, 96, 712])),
    "Fare [comment by Jo: Low]": annotation(
        "Text", Contents=PDFString("Low"), T=PDFString("Jo"), Rect=PDFArray([80, 696, 96, 712])
    ),
    "~~Fare~~": annotation("StrikeOut"),
    "one\ntwo\nthree": lambda c: [c.drawString(50, *line) for line in [(700, "one"), (672, "three"), (686, "two")]],
    "ferry:\n  late: true": code,
    "A time-\ntable": lambda c: (c.drawString(50, 700, "A time-"), c.drawString(50, 686, "table")),
}


@pytest.mark.parametrize("expected", PDF)
def test_pdf(tmp_path, expected):
    assert text(tmp_path, "a.pdf", pdf(PDF[expected])).removeprefix(OPENING).strip() == expected


def test_slides(tmp_path):
    def edit(slide):
        body = slide.placeholders[1].text_frame
        body.text = "Queue"
        inner = body.add_paragraph()
        inner.text, inner.level = "Pay", 1
        inner.runs[0].font._element.set("strike", "sngStrike")
        slide.shapes.add_table(2, 2, 0, 0, 99, 99).table.cell(1, 1).text = "d"
        slide.notes_slide.notes_text_frame.text = "Speak up"

    expected = "# Ferry\n\n- Queue\n  - ~~Pay~~\n\n| | |\n| | d |\n\n[notes: Speak up]"
    assert text(tmp_path, "a.pptx", slides(edit)) == expected


def test_open_document(tmp_path):
    styles = (
        '<style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>'
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="a"'
        ' text:start-value="3"/></text:list-style>'
    )
    body = (
        '<office:forms><form:form><form:checkbox xml:id="c" form:current-state="checked"/></form:form></office:forms>'
        '<text:h>Fares</text:h><text:p>10<text:span text:style-name="up">4</text:span><draw:control draw:control="c"/>'
        "<office:annotation><office:creator>Jo</office:creator><text:p>Check</text:p></office:annotation>"
        "<text:note><text:note-body><text:p>Net</text:p></text:note-body></text:note></text:p>"
        '<text:list text:style-name="L"><text:list-item><text:p>Pay</text:p></text:list-item></text:list>'
        '<table:table><table:table-row><table:table-cell table:number-columns-repeated="2"/>'
        "<table:table-cell><text:p>c</text:p></table:table-cell></table:table-row></table:table>"
    )
    expected = "# Fares\n\n10^{4} ☑ [comment by Jo: Check] ^{1}\n\nc. Pay\n\n| | | c |\n\n1. Net"
    assert text(tmp_path, "a.odt", open_document(body, styles)) == expected


def test_open_document_fields_show_their_text(tmp_path):
    body = (
        '<text:p>By <text:creator>Jo</text:creator> <text:bibliography-mark text:identifier="1" text:title="Tides">'
        "[1]</text:bibliography-mark><text:reference-mark/></text:p>"
    )
    assert text(tmp_path, "a.odt", open_document(body)) == "By Jo [1] [cites: Tides]"


@pytest.mark.parametrize(("kind", "expected"), [("text", "Fare 25"), ("date", "Fare 20 [value: 25]")])
def test_a_content_control_shows_the_value_that_it_is_bound_to(tmp_path, kind, expected):
    def edit(document):
        part = Part(PackURI("/customXml/item9.xml"), "application/xml", b"<a xmlns='urn:a'><b>25</b></a>", None)
        document.part.relate_to(part, "http://schemas.openxmlformats.org/officeDocument/2006/relationships/customXml")

    binding = """<w:dataBinding w:prefixMappings="xmlns:n='urn:a'" w:xpath="/n:a[1]/n:b[1]"/>"""
    control = f"<w:sdt><w:sdtPr>{binding}<w:{kind}/></w:sdtPr><w:sdtContent>{run('20')}</w:sdtContent></w:sdt>"
    assert text(tmp_path, "a.docx", word(f"<w:p>{run('Fare ')}{control}</w:p>", edit)) == expected


def test_strict_open_xml_reads_as_the_usual_kind_does(tmp_path):
    letter = word(edit=lambda document: document.add_paragraph("Queue", "List Number"))
    assert text(tmp_path, "a.docx", strict(letter)) == "1. Queue"
    assert text(tmp_path, "a.pptx", strict(slides(id))) == "# Ferry"


def test_a_slides_comment_has_its_author(tmp_path):
    def edit(slide):
        package, kinds = slide.part.package, "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        for owner, kind, content in (
            (slide.part, "comments", b"<cmLst><cm authorId='3'><text>Low</text></cm></cmLst>"),
            (package.presentation_part, "commentAuthors", b"<list><cmAuthor id='3' name='Jo'/></list>"),
        ):
            owner.relate_to(SlidePart(SlideURI(f"/ppt/{kind}.xml"), "text/x", package, content), f"{kinds}/{kind}")

    assert text(tmp_path, "a.pptx", slides(edit)) == "# Ferry\n\n[comment by Jo: Low]"


def test_a_book_has_its_cover_its_author_and_the_prose_of_its_navigation_page(tmp_path):
    items = (
        '<item id="c" href="c.png" media-type="image/png" properties="cover-image"/>'
        '<item id="n" href="n.xhtml" media-type="application/xhtml+xml" properties="nav"/>'
    )
    members = {"c.png": picture(1), "n.xhtml": "<nav><a href=0.xhtml>One</a></nav><p>Page 2 is withdrawn."}
    content = book("One", members=members, metadata="<creator>Jo</creator>", items=items)
    assert text(tmp_path, "a.epub", content) == "![cover](#)\n\n[author: Jo]\n\nOne\n\nPage 2 is withdrawn."


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (b"To: a@example.org; Bo <b@example.org>", "To: a@example.org, Bo <b@example.org>"),
        (b"To: Bo Lind; Lind, Al (crew)", "To: Bo Lind; Lind, Al (crew)"),
        (b"Date: Mon, 5 Jan 2026 10:00:00 +0100", "Date: Mon, 05 Jan 2026 09:00:00 +0000"),
        (b"Date: 5 Jan 2026 10:00 MSK", "Date: 5 Jan 2026 10:00 MSK"),
        ("Subject: Счёт\nContent-Type: text/plain; charset=windows-1251".encode("cp1251"), "Subject: Счёт"),
        (
            "Subject: Расписание парома на следующую неделю".encode("cp1251"),
            "Subject: Расписание парома на следующую неделю",
        ),
        (b"Subject: =?utf-8?b?/w==?=", "Subject: =?utf-8?b?/w==?="),
    ],
)
def test_a_mails_headers_lose_nothing(tmp_path, written, expected):
    assert text(tmp_path, "a.eml", written + b"\n\nGo") == f"{expected}\n\nGo"


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path):
    assert text(tmp_path, "a.epub", book("<h1>One</h1>", "<p>Two</p>")) == "# One\n\nTwo"


def test_mail(tmp_path):
    head = "From: quay@example.org\nSubject: Färja\n\n"
    assert text(tmp_path, "a.eml", mail("Go *now*", "Go <b>now</b>", b"\0")) == f"{head}Go **now**\n\n![fares.bin](#)"
    assert text(tmp_path, "a.eml", mail("> Go\nNo")) == f"{head}[quoted:\n> Go\n]\nNo"
    assert text(tmp_path, "a.eml", mail("Do not go", "Do go")) == f"{head}Do go\n\nDo not go"


def chart(value):
    data = CategoryChartData()
    data.categories = ["May"]
    data.add_series("Riders", [value])
    return lambda slide: slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 99, 99, data)


def cropped(share):
    return lambda slide: setattr(slide.shapes.add_picture(io.BytesIO(picture(1)), 0, 0), "crop_left", share)


def text_box(words, left):
    return lambda slide: setattr(slide.shapes.add_textbox(left, 0, 99, 99), "text", words)


def test_a_shape_off_its_slide_is_hidden(tmp_path):
    assert text(tmp_path, "a.pptx", slides(text_box("Half price", -999))) == "# Ferry\n\n[hidden: Half price]"


TABLE = f"<w:p>{run('Plan')}</w:p><w:tbl><w:tr><w:tc><w:tcPr><w:shd w:fill='{{}}'/></w:tcPr></w:tc></w:tr></w:tbl>"
UNREAD = {
    "picture of one name.html": lambda n: ("Map <img src=map.png>", {"map.png": picture(n)}),
    "picture of one name.md": lambda n: ("Map ![](map.png)", {"map.png": picture(n)}),
    "included file.rst": lambda n: ("Top\n\n.. literalinclude:: x.py", {"x.py": f"x = {n}"}),
    "snippet.md": lambda n: ('Top\n\n--8<-- "x.py"', {"x.py": f"x = {n}"}),
    "included part.md": lambda n: ("Top {% include_relative x.txt %}", {"x.txt": f"{n}"}),
    "embedded note.md": lambda n: ("Top ![[x.txt]]", {"x.txt": f"{n}"}),
    "video.md": lambda n: ("Film <video src='x.mp4'></video>", {"x.mp4": f"{n}"}),
    "shaded cell.docx": lambda n: (word(TABLE.format(f"00000{n}")),),
    "moved tick.pptx": lambda n: (slides(text_box("X", 900_000 * n)),),
    "frame.html": lambda n: (f"Map <iframe src=https://a.b/{n}></iframe>",),
    "video.html": lambda n: (f"Film <video><source src={n}.mp4></video>",),
    "drawing.html": lambda n: (f"Map <svg><circle r={n} /></svg>",),
    "icon.html": lambda n: (f"Wifi <i class='fa fa-{('check', 'times')[n - 1]}'></i>",),
    "shell.html": lambda n: (f"<p>{OPENING * 3}<div id=root></div><script src={n}.js></script>",),
    "data for a script.html": lambda n: (f"<p>{OPENING * 3}<script type=application/json>[{n}]</script>",),
    "bar.pdf": lambda n: (pdf(lambda canvas: canvas.rect(50, 500, 20, 40 * n, fill=1)),),
    "slanting line.pdf": lambda n: (pdf(lambda canvas: canvas.line(50, 500, 90, 500 + 40 * n)),),
    "ringed answer.pdf": lambda n: (pdf(lambda canvas: canvas.ellipse(50 * n, 775, 50 * n + 40, 795)),),
    "shaded cell.pdf": lambda n: (pdf(lambda canvas: canvas.rect(50 * n, 500, 50, 20, fill=1)),),
    "boxed answer.pdf": lambda n: (pdf(lambda canvas: canvas.rect(50 * n, 775, 40, 20)),),
    "blacked out.pdf": lambda n: (pdf(lambda canvas: canvas.rect(50, 775, 400 + n, 20, fill=1)),),
    "chart.pptx": lambda n: (slides(chart(n)),),
    "cropped picture.pptx": lambda n: (slides(cropped(n / 4)),),
    "arrow.pptx": lambda n: (
        slides(lambda s: s.shapes.add_shape([MSO_SHAPE.UP_ARROW, MSO_SHAPE.DOWN_ARROW][n - 1], 0, 0, 9, 9)),
    ),
    "attachment.eml": lambda n: (mail("See", attachment=bytes([n])),),
}


@pytest.mark.parametrize("name", UNREAD)
def test_what_is_not_read_leaves_a_fingerprint_of_its_own(tmp_path, name):
    one, again, other = (read(tmp_path / str(at), name, *UNREAD[name](n))["text"] for at, n in enumerate((1, 1, 2)))
    assert one == again
    assert re.findall(r"unread:\w+", one) != re.findall(r"unread:\w+", other)


@pytest.mark.parametrize("form", ["PNG", "JPEG"])
def test_a_picture_has_one_fingerprint_in_every_format(tmp_path, form):
    data = picture(1, form)
    files = {
        "a.md": "Map ![](img/map)",
        "a.html": "Map <img src='/img/map?v=2'>",
        "a.rst": "Map\n\n.. image:: img/map",
        "a.adoc": "Map image:img/map[]",
        "a.docx": word(f"<w:p>{run('Map')}</w:p>", lambda document: document.add_picture(io.BytesIO(data))),
        "a.pptx": slides(lambda slide: slide.shapes.add_picture(io.BytesIO(data), 0, 0)),
        "a.odt": open_document(
            '<text:p>Map<draw:frame><draw:image xlink:href="m"/></draw:frame></text:p>', "", {"m": data}
        ),
        "a.epub": book("Map <img src='m'/>", members={"m": data}),
        "a.eml": mail("Map", "Map <img src=cid:map>", inline=data),
        "a.pdf": pdf(lambda canvas: canvas.drawImage(ImageReader(io.BytesIO(data)), 50, 500, 120, 80)),
    }
    found = {
        name: re.findall(r"(?<!places\]\()unread:\w+", read(tmp_path, name, each, {"img/map": data})["text"])
        for name, each in files.items()
    }
    assert found["a.md"]
    assert found == dict.fromkeys(files, found["a.md"])


def test_a_file_outside_the_input_is_not_opened_unless_it_is_a_picture(tmp_path):
    page = "Map ![](../x.txt) ![](../x.png)"
    one, other = (read(tmp_path / "in", "a.md", page, {"../x.txt": n, "../x.png": n})["text"].split() for n in "12")
    assert (one[1] == other[1], one[2] == other[2]) == (True, False)


def large_heading(canvas):
    canvas.setFontSize(24)
    canvas.drawString(50, 810, "Fares")


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("a.html", "<title>Fares | Quay</title><h1>Fares</h1>", "Fares"),
        ("a.html", "<title>Fares - Winter</title><h1>Fares</h1>", "Fares - Winter"),
        ("a.html", "<h1><code>go</code> <a href=x>on</a></h1>", "go on"),
        ("a.html", "<h1>2.1. Fares</h1>", "Fares"),
        ("a.html", "<h1>Fares <i>for</i> <font color=red>dogs</font></h1>", "Fares for dogs"),
        ("a.rst", "Go --- on\n=========", "Go — on"),
        ("a.pdf", pdf("Text", title="Winter fares"), "Winter fares"),
        ("a.pdf", pdf("Text", title="Microsoft Word - fares.doc"), "a"),
        ("a.pdf", pdf(large_heading), "Fares"),
        ("a.eml", mail("Go"), "Färja"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_titles(tmp_path, name, content, title):
    assert read(tmp_path, name, content)["title"] == title


@pytest.mark.parametrize("suffix", ["docx", "pptx", "odt", "epub"])
def test_a_damaged_archive_is_skipped(tmp_path, suffix):
    whole = {"docx": word(), "pptx": slides(id), "odt": open_document(""), "epub": book("")}[suffix]
    for content in (whole[: len(whole) // 2], zipped({"other": ""})):
        assert read(tmp_path, f"a.{suffix}", content).startswith("damaged")


def mangled(data, draw):
    """With a few stretches cut out or repeated. In an archive, that is done to one member."""
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = {name: archive.read(name) for name in archive.namelist()}
        name = draw.choice([name for name in members if re.search(r"document|slide1|content|\.opf|Types", name)])
        return zipped(members | {name: mangled(members[name], draw)})
    for _ in range(draw.randint(1, 3)):
        at, length = draw.randrange(len(data) + 1), draw.choice([1, 2, 9, 40])
        data = data[:at] + data[at : at + length] * draw.choice([0, 2]) + data[at + length :]
    return data


SAMPLES = {
    "html": lambda: "".join(HTML).encode(),
    "rst": lambda: "\n\n".join(RST).encode(),
    "adoc": lambda: "\n\n".join(ASCIIDOC).encode(),
    "md": lambda: "\n\n".join(MARKDOWN).encode(),
    "docx": lambda: word("".join(f"<w:p>{runs}</w:p>" for runs in WORD)),
    "pptx": lambda: slides(chart(1)),
    "odt": lambda: open_document("<text:list><text:list-item><text:p>Pay</text:p></text:list-item></text:list>"),
    "epub": lambda: book("One", "Two"),
    "eml": lambda: mail("Go", "Go <img src=cid:map>", b"\0", picture(1)),
    "pdf": lambda: pdf(*PDF.values()),
}


@pytest.mark.parametrize("suffix", SAMPLES)
def test_a_mangled_file_is_read_or_skipped(tmp_path, suffix):
    whole = SAMPLES[suffix]()
    for seed in range(12):
        found = read(tmp_path, f"a.{suffix}", mangled(whole, random.Random(seed)))
        assert found.startswith(("damaged", "with ")) if isinstance(found, str) else found["text"]


def test_deep_nesting_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.odt is nested"):
        read(tmp_path, "a.odt", open_document("<text:span>" * 300 + "</text:span>" * 300))
    with pytest.raises(InputError, match=r"a\.rst is nested"):
        read(tmp_path, "a.rst", "- " * 500 + "deep")


def test_a_scan_is_read_only_with_ocr(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(programs.need("tesseract").parent), prepend=":")
    page = Image.new("L", (1600, 200), 255)
    ImageDraw.Draw(page).text((40, 60), OPENING, 0, ImageFont.load_default(34))
    page.save(buffer := io.BytesIO(), "PDF", resolution=200)
    assert read(tmp_path, "a.pdf", buffer.getvalue()).startswith("scanned")
    assert re.fullmatch(
        rf"{OPENING}\n\n!\[\]\(unread:\w+\)", read(tmp_path, "a.pdf", buffer.getvalue(), ocr="eng")["text"]
    )
    with pytest.raises(InputError, match="ocr_languages"):
        read(tmp_path, "a.pdf", buffer.getvalue(), ocr="nonesuch")
