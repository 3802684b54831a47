"""Makes small documents of each format, and reads them as a run does."""

import io
import re
import zipfile
from collections import defaultdict
from email.message import EmailMessage

import docx
import pptx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from neardup_udfs.cluster.workers import Workers
from neardup_udfs.inputs.documents import read_documents
from neardup_udfs.inputs.formats import InputFile

OPENING = "The ferry leaves the north quay every morning, weather allowing, and returns before dark."
_OPEN_DOCUMENT = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [
        *((name, name) for name in ("office", "text", "style", "table", "form")),
        ("draw", "drawing"),
        ("fo", "xsl-fo-compatible"),
    ]
)


def read(folder, name, content, beside=(), ocr=None):
    """The row of one file, or the reason why it was skipped."""
    for path, data in {name: content, **dict(beside)}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data.encode() if isinstance(data, str) else data)
    skipped = defaultdict(list)
    pieces = read_documents([InputFile(folder / name, name, name)], skipped, ocr, Workers())
    rows = [row for piece in pieces for row in piece.table.to_pylist()]
    return rows[0] if rows else next(iter(skipped))


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def picture(seed, form="PNG"):
    image = Image.frombytes("RGB", (12, 8), bytes((seed * 7 + at * at) % 256 for at in range(288)))
    return saved(lambda buffer: image.save(buffer, form))


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def pdf(*pages, title=None):
    """Each page is a line of text, None for a scan, or a function that draws under the opening line."""
    canvas = Canvas(buffer := io.BytesIO())
    if title:
        canvas.setTitle(title)
    for page in pages:
        if page is None:
            canvas.drawImage(ImageReader(io.BytesIO(picture(0))), 0, 0, 590, 840)
        else:
            canvas.drawString(50, 780, OPENING if callable(page) else page)
        if callable(page):
            page(canvas)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def word(body="", edit=lambda document: None):
    document = docx.Document()
    for element in parse_xml(f"<w:body {nsdecls('w', 'r', 'm', 'w14')}>{body}</w:body>"):
        document.element.body.sectPr.addprevious(element)
    edit(document)
    return saved(document.save)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def strict(package):
    """As Office saves it with the type Strict Open XML."""
    usual = re.compile(rb"http://schemas.openxmlformats.org/(?!package|markup)(\w+)/2006/")
    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        return zipped(
            {name: usual.sub(rb"http://purl.oclc.org/ooxml/\1/", archive.read(name)) for name in archive.namelist()}
        )


def slides(edit, title="Ferry"):
    presentation = pptx.Presentation()
    slide = presentation.slides.add_slide(presentation.slide_layouts[1])
    slide.shapes.title.text = title
    edit(slide)
    return saved(presentation.save)


def open_document(body, styles="", members=()):
    content = (
        f'<office:document-content {_OPEN_DOCUMENT} xmlns:xlink="http://www.w3.org/1999/xlink">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return zipped({"content.xml": content, **dict(members)})


def book(*pages, members=(), metadata="", items=""):
    """The manifest lists the pages backwards, since only the spine gives their order."""
    numbers = range(len(pages))
    items += "".join(
        f'<item id="p{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in reversed(numbers)
    )
    spine = "".join(f'<itemref idref="p{n}"/>' for n in numbers)
    contents = f"<manifest>{items}</manifest><spine>{spine}</spine>"
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/b.opf"/></rootfiles></container>',
            "b/b.opf": f"<package><metadata>{metadata}</metadata>{contents}</package>",
            **{
                f"b/{n}.xhtml": f"<html><head><title/></head><body>{page}</body></html>" for n, page in enumerate(pages)
            },
            **{f"b/{name}": content for name, content in dict(members).items()},
        }
    )


def mail(text, html=None, attachment=None, inline=None):
    message = EmailMessage()
    message["From"], message["Subject"] = "quay@example.org", "Färja"
    message.set_content(text)
    if html:
        message.add_alternative(html, "html")
    if inline:
        message.get_body().add_related(inline, "image", "png", cid="<map>")
    if attachment:
        message.add_attachment(attachment, "application", "octet-stream", filename="fares.bin")
    return message.as_bytes()
