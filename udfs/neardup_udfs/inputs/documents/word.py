"""Reads a Word document. python-docx opens the package; an element that is not known here leaves a fingerprint."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from docx.opc.package import OpcPackage

from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.drawings import Part
from neardup_udfs.inputs.documents.equations import linear
from neardup_udfs.inputs.documents.mail import read_message
from neardup_udfs.inputs.documents.original import Document, Element, Original
from neardup_udfs.inputs.documents.symbols import in_font
from neardup_udfs.inputs.documents.titles import first_heading, from_metadata
from neardup_udfs.inputs.documents.tree import (
    Content,
    aside,
    attribute,
    item,
    kept_space,
    name_of,
    node,
    remark_by,
    text_of,
    tick,
    whole_number,
    written,
)
from neardup_udfs.inputs.documents.tree_looks import QUOTE_STYLE, styled
from neardup_udfs.inputs.documents.web_page import decode_page, read_page
from neardup_udfs.inputs.documents.word_bindings import Bindings
from neardup_udfs.inputs.documents.word_looks import colour_of, with_look
from neardup_udfs.inputs.documents.word_styles import Numbering, Styles, is_on, value_of
from neardup_udfs.inputs.documents.writing import SPANNED, write
from neardup_udfs.inputs.encoding import decode

_CONTAINERS = {
    "body",
    "sdt",
    "sdtContent",
    "smartTag",
    "customXml",
    "moveTo",
    "dir",
    "bdo",
    "ruby",
    "rubyBase",
    "rt",
}
_SILENT = re.compile(
    r".*Pr(Ex)?|.*(Start|End)|tblGrid|proofErr|lastRenderedPageBreak|softHyphen|(footnote|endnote|annotation)Ref"
    r"|(continuationS|s)eparator|pgNum|delInstrText|background"
)
_CODE_STYLE = re.compile(r"\b(code|verbatim|preformatted|source text)\b")
_CODE_FONT = re.compile(r"Courier|Consolas|Menlo|Monaco|Lucida Console| Mono\b")
_SHOWN_OTHERWISE = {"date", "dropDownList", "comboBox", "checkbox", "repeatingSection"}
_EMU_A_POINT = 12_700
_PAGE_FIELDS = {"PAGE", "NUMPAGES", "SECTIONPAGES", "PAGEREF"}


@dataclass
class _Field:
    """A field runs from one mark to another, across runs. Its instruction comes first, then the result it shows."""

    instruction: str = ""
    has_result: bool = False
    is_form: bool = False

    @property
    def kind(self) -> str:
        return next(iter(self.instruction.upper().split()), "")

    @property
    def target(self) -> str:
        words = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', self.instruction)][1:]
        anchor = "".join(f"#{word}" for word in words[words.index("\\l") + 1 :][:1]) if "\\l" in words else ""
        return "".join(word for word in words[:1] if not word.startswith("\\")) + anchor


def read(original: Original) -> Document:
    with original.package() as handle:
        package = OpcPackage.open(handle)
        mains = [relation for relation in package.rels.values() if relation.reltype.endswith("/officeDocument")]
        main = Part(mains[0].target_part, original)
        text = write(_Reader(main, Bindings(main, Part(package, original)), original).document())
        properties = [part.xml() for part in Part(package, original).related("core-properties")]
    # The properties often hold a template's title, so the page comes first.
    return Document(
        first_heading(text) or from_metadata("".join(p.findtext("{*}title") or "" for p in properties)), text
    )


class _Reader:
    def __init__(self, main: Part, bindings: Bindings, original: Original) -> None:
        self.main = self.part = main
        self.bindings, self.original = bindings, original
        self.styles = Styles([part.xml() for part in main.related("styles")])
        self.numbering = Numbering([part.xml() for part in main.related("numbering")])
        self.remarks = {
            (kind, attribute(remark, "id")): (part, remark)
            for kind in ("footnote", "endnote", "comment")
            for part in main.related(f"{kind}s")
            for remark in part.xml()
            if not attribute(remark, "type").lower().endswith(("separator", "notice"))
        }
        self.notes: list[Element] = []
        self.fields: list[_Field] = []
        self.paragraph_style = ""

    def document(self) -> Element:
        root = self.main.xml()
        page = colour_of(root.find("{*}background"), "color", "themeColor")
        body = styled(node("div", *self._children(root)), fill=page)
        uncited = [node("div", *self._within(*remark)) for remark in list(self.remarks.values())]
        parts = [*self._margins("header"), body, node("ol", *self.notes), *uncited, *self._margins("footer")]
        return styled(node("body", *parts), ["size"], size=self.styles.default_size)

    def _margins(self, kind: str) -> list[Element]:
        texts = (write(node("div", *self._within(part, part.xml()))) for part in self.main.related(kind))
        return [written(text) for text in dict.fromkeys(texts)]

    def _within(self, part: Part, element: Element) -> list[Content]:
        outer = self.part, self.fields, self.paragraph_style
        self.part, self.fields = part, []
        content = self._children(element)
        self.part, self.fields, self.paragraph_style = outer
        return content

    def _children(self, parent: Iterable[Element]) -> list[Content]:
        content: list[Content] = []
        for new in (new for child in parent for new in self._element(child)):
            last = content[-1] if content else ""
            if not isinstance(last, str) and not isinstance(new, str) and last.tag == new.tag == "pre":
                last.append(node("span", "\n", new))
                new.tag = "span"
            else:
                content.append(new)
        return content

    def _element(self, element: Element) -> list[Content]:
        match name := name_of(element):
            case "p":
                return [with_look(self._paragraph(element), element, self.styles, value_of(element, "pPr/pStyle"))]
            case "r":
                return self._run(element)
            case "t" | "delText":
                return [element.text or ""]
            case "br" | "cr":
                return [node("br")]
            case "sym":
                return [in_font(chr(int(attribute(element, "char", "FFFD"), 16)), attribute(element, "font"))]
            case "tbl" | "tr":
                return [self._table_part(element)]
            case "tc":
                is_covered = (
                    element.find("{*}tcPr/{*}vMerge") is not None and value_of(element, "tcPr/vMerge") != "restart"
                )
                content = [SPANNED] * is_covered + self._children(element)
                tag = "th" if is_on(element.getparent().find("{*}trPr/{*}tblHeader")) else "td"
                cell = node(tag, *content, colspan=value_of(element, "tcPr/gridSpan"))
                return [with_look(cell, element, self.styles)]
            case "del" | "moveFrom":
                return [node("s", *self._children(element))]
            case "ins":
                return [aside("inserted", *self._children(element))]
            case "hyperlink":
                anchor = attribute(element, "anchor")
                target = self.part.address(attribute(element, "id")) + (f"#{anchor}" if anchor else "")
                return [node("a", *self._children(element), href=target)]
            case "fldChar" | "instrText" | "fldSimple":
                return self._field(element)
            case "footnoteReference" | "endnoteReference" | "commentReference":
                return self._remark(name.removesuffix("Reference"), attribute(element, "id"))
            case "oMath" | "oMathPara":
                return [linear(element)]
            case "altChunk":
                return [self._included(element)]
            case "AlternateContent":
                return self._children(element[0]) if len(element) else []
            case "drawing" | "pict" | "object":
                return list(self._drawing(element))
            case "tab" | "ptab":
                return [kept_space("\t")]
            case "noBreakHyphen":
                return ["-"]
            case "sdt" if (box := element.find("{*}sdtPr/{*}checkbox")) is not None and len(
                text_of(element).strip()
            ) < 2:
                sign = tick(is_on(box.find("{*}checked")))
                return [sign if element.find(".//{*}tc") is None else node("td", sign)]
            case "sdt" if (value := self.bindings.value(element)) is not None:
                return self._bound(element, value)
        if name in _CONTAINERS:
            return self._children(element)
        return (
            []
            if _SILENT.fullmatch(name)
            else [self.part.fingerprint(element), *self._children(element.iterfind("{*}r"))]
        )

    def _paragraph(self, paragraph: Element) -> Element:
        self.paragraph_style = key = value_of(paragraph, "pPr/pStyle", self.styles.default)
        names, properties = self.styles.names(key), self.styles.properties(paragraph, "pPr", key)
        numbered = self.styles.properties(paragraph, "pPr/{*}numPr", key)
        level = whole_number(attribute(numbered.get("ilvl"), "val"), 0)
        marker = self.numbering.next_marker(attribute(numbered.get("numId"), "val"), level)
        content = self._children(paragraph)
        outline = whole_number(attribute(properties.get("outlineLvl"), "val"), 9) + 1
        if heading := re.fullmatch(r"title|heading ?([1-9])", names[0]):
            outline = int(heading[1] or 1)
        if outline <= 9:
            return node(f"h{min(max(outline, 1), 6)}", f"{marker} ", *content)
        fonts = [attribute(run.find("{*}rPr/{*}rFonts"), "ascii") for run in paragraph.iterfind("{*}r")]
        if any(map(_CODE_STYLE.search, names)) or (fonts and not marker and all(map(_CODE_FONT.search, fonts))):
            return node("pre", *content)
        first = content[0] if content else ""
        if not isinstance(first, str) and first.tag == "span" and (first.text or "").startswith("  "):
            content.insert(0, kept_space(" " * (len(first.text) - len(first.text.lstrip()))))
            first.text = first.text.lstrip()
        block = item(marker, level, *content) if marker else node("p", *content)
        return node("blockquote", block) if QUOTE_STYLE.fullmatch(names[0]) else block

    def _bound(self, control: Element, value: str) -> list[Content]:
        """Plain text shows the value itself. A date or a list shows something made from it, so both are kept."""
        texts = list(control.iterfind("{*}sdtContent//{*}t"))
        digest = fingerprints.unread(fingerprints.of_values(value))
        is_prompt = not value and control.find("{*}sdtPr/{*}showingPlcHdr") is not None
        if texts and not is_prompt and value.split() != "".join(text.text or "" for text in texts).split():
            if any(name_of(kind) in _SHOWN_OTHERWISE for kind in control.iterfind("{*}sdtPr/*")) or "<" in value:
                texts[-1].text = f"{texts[-1].text or ''} [value: {digest if '<' in value else value}]"
            else:
                for text in texts:
                    text.text = "" if text is not texts[0] else value or "___"
        elif not texts and value:
            is_picture = control.find("{*}sdtPr/{*}picture") is not None
            return [*self._children(control), digest if is_picture else value]
        return self._children(control)

    def _run(self, run: Element) -> list[Content]:
        key = value_of(run, "rPr/rStyle")
        properties = self.styles.properties(run, "rPr", key, self.paragraph_style)
        font = attribute(properties.get("rFonts"), "ascii")
        content = [
            in_font(piece, font) if isinstance(piece, str) and not fingerprints.FINGERPRINT.match(piece) else piece
            for piece in self._children(run)
        ]
        if any(field.kind in _PAGE_FIELDS for field in self.fields):
            return []
        if is_on(properties.get("caps")):
            content = [
                piece.upper() if isinstance(piece, str) and "](unread:" not in piece else piece for piece in content
            ]
        shift = attribute(properties.get("vertAlign"), "val")
        offset = whole_number(attribute(properties.get("position"), "val"), 0)
        is_text = any(name_of(child) in ("t", "delText", "sym") for child in run)
        marks = {
            "code": any(map(_CODE_STYLE.search, self.styles.names(key))),
            "sup": is_text and (shift == "superscript" or offset > 2),
            "sub": is_text and (shift == "subscript" or offset < -2),
            "s": is_on(properties.get("strike")) or is_on(properties.get("dstrike")),
        }
        if is_text:
            content = [with_look(node("span", *content), run, self.styles, key, self.paragraph_style)]
        for tag in (tag for tag, applies in marks.items() if applies):
            content = [node(tag, *content)]
        if is_on(properties.get("vanish")):
            content = [aside("hidden", *content)]
        links = [field.target for field in self.fields if field.kind == "HYPERLINK" and field.has_result]
        return [node("a", *content, href=links[-1])] if links and is_text else content

    def _table_part(self, element: Element) -> Element:
        if name_of(element) == "tbl":
            return node("table", *self._children(element))
        skipped = min(whole_number(value_of(element, "trPr/gridBefore"), 0), 63)
        row = node("tr", *(node("td") for _ in range(skipped)), *self._children(element))
        return row if element.find("{*}trPr/{*}del") is None else node("s", row)

    def _field(self, element: Element) -> list[Content]:
        name, step = name_of(element), attribute(element, "fldCharType")
        if name == "fldSimple":
            self.fields.append(_Field(attribute(element, "instr"), has_result=len(element) > 0))
            return self._children(element) + self._end_field()
        if step == "begin":
            value = _form_value(element)
            self.fields.append(_Field(is_form=bool(value)))
            return [value]
        if step == "end":
            return self._end_field()
        if self.fields:
            self.fields[-1].instruction += element.text or "" if name == "instrText" else ""
            self.fields[-1].has_result |= step == "separate"
        return []

    def _end_field(self) -> list[Content]:
        """A field with no stored result is shown by its instruction."""
        field = self.fields.pop() if self.fields else _Field()
        is_shown = field.has_result or field.is_form or field.kind in _PAGE_FIELDS | {"XE", "TC"}
        return [] if is_shown else [aside("field", field.instruction)]

    def _remark(self, kind: str, key: str) -> list[Content]:
        remark = self.remarks.pop((kind, key), None)
        if remark is None:
            return []
        if kind == "comment":
            return [remark_by(attribute(remark[1], "author"), *self._within(*remark))]
        content = self._within(*remark)
        self.notes.append(node("li", *content))
        return [node("sup", str(len(self.notes)))]

    def _included(self, element: Element) -> Element:
        part = self.part.target(attribute(element, "id"))
        if part is not None and "html" in part.content_type and "mhtml" not in part.content_type:
            return written(read_page(decode_page(part.data()), self.original.label, self.original.fetch).text)
        if part is not None and part.content_type == "text/plain":
            return written(decode(part.data()).replace("\r\n", "\n"))
        if part is not None and part.content_type in ("message/rfc822", "multipart/related"):
            return written(read_message(part.data(), self.original.label).text)
        return node("p", self.part.fingerprint(element))

    def _drawing(self, drawing: Element) -> Iterator[Content]:
        boxes = drawing.xpath(".//*[local-name() = 'txbxContent']")
        boxes = [box for box in boxes if next(box.iterancestors("{*}txbxContent"), None) not in boxes]
        watermarks = [path.get("string") for path in drawing.iter("{*}textpath") if path.get("string")]
        shapes = list(drawing.iter("{*}wsp", "{*}pic", "{*}shape", "{*}rect", "{*}line", "{*}oval", "{*}imagedata"))
        is_rule = any(attribute(shape, "hr") == "t" for shape in shapes)
        is_only_text = len(shapes) == 1 and (boxes or watermarks)
        if not is_rule and not is_only_text:
            link = next(drawing.iter("{*}hlinkClick"), None)
            yield node("a", self.part.fingerprint(drawing), href=self.part.address(attribute(link, "id")))
        if not is_rule and (offsets := [offset.text for offset in drawing.iter("{*}posOffset")]):
            yield fingerprints.places(whole_number(offset, 0) / _EMU_A_POINT for offset in offsets)
        yield from (node("p", watermark) for watermark in watermarks)
        yield from (node("div", *self._within(self.part, box)) for box in boxes)


def _form_value(mark: Element) -> str:
    if (box := mark.find(".//{*}checkBox")) is not None:
        state = box.find("{*}checked")
        return tick(is_on(box.find("{*}default") if state is None else state))
    if (menu := mark.find(".//{*}ddList")) is not None:
        chosen = whole_number(value_of(menu, "result") or value_of(menu, "default"), 0)
        return "".join(attribute(entry, "val") for entry in menu.findall("{*}listEntry")[chosen : chosen + 1])
    return ""
