"""Reads HTML: drops declared furniture, and puts forms, styles, pictures and macros into the writer's terms."""

import codecs
import html
import re

from lxml import etree

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.equations import linear
from neardup_udfs.inputs.documents.numerals import style_named
from neardup_udfs.inputs.documents.original import Document, Element, Fetch, Original
from neardup_udfs.inputs.documents.scripts import drawn_by_script
from neardup_udfs.inputs.documents.style_sheets import Style, added_text, styles_of
from neardup_udfs.inputs.documents.symbols import in_font
from neardup_udfs.inputs.documents.titles import first_heading, without_site_name
from neardup_udfs.inputs.documents.tree import Content, aside, legal, node, text_of, tick
from neardup_udfs.inputs.documents.web_looks import drawn_sign, give_look, is_hidden
from neardup_udfs.inputs.documents.writing import write
from neardup_udfs.inputs.encoding import decode
from neardup_udfs.text.layout import FOOTER_MARK

_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^<>]*?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_ENDS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_UNSEEN = {"style", "link", "meta", "base", "title", "datalist", "rp"}
_FURNITURE_ROLES = {"search", "menubar", "doc-toc", "doc-pagebreak"}
_PAGE_FOOTERS = (
    "//*[self::footer or @role='contentinfo' or @id='footer' or @class='footer']"
    "[not(ancestor::main or ancestor::article or ancestor::section or ancestor::blockquote"
    " or ancestor::*[@role='main'])]"
)
_BESIDE_A_HEADING = "|".join(f"ancestor::h{level}|preceding-sibling::*[1][self::h{level}]" for level in range(1, 7))
_LEAST_PROSE_WORDS = 5
_PERMALINK_SIGNS = {"", "¶", "#", "§", "🔗", "↩", "↩︎"}
_EMBEDDED = {"img", "iframe", "frame", "video", "audio", "object", "embed", "canvas"}
_ADDRESSES = ("data-src", "data-original", "data-lazy-src", "src", "data", "srcset")
_STATES = ("aria-checked", "aria-pressed", "aria-selected")
_REDIRECT = re.compile(r"""^\s*\d+\s*;\s*url\s*=\s*["']?([^"']+)""", re.IGNORECASE)
# The style sheet is often not saved with the page.
_STRUCK_CLASS = re.compile(r"line-?through|\bstrike(-?(through|out))?(?![\w-])|\bstruck\b", re.IGNORECASE)
_ICONS = ("i", "span", "td", "em", "b")
_ICON = re.compile(r"\b(?:fa|bi|mdi)-|icon|emoji|tick|check|cross|star|rating", re.IGNORECASE)
# What a server makes anew for each visit.
_TOKEN = re.compile(r"token|csrf|xsrf|nonce|viewstate|eventvalidation|session|captcha|build_id", re.IGNORECASE)
_WIKI_TAGS = {"ac:plain-text-body": "pre", "ac:task-list": "ul", "ac:task": "li", "ac:rich-text-body": "div"}
_WIKI_IDS = re.compile(r"ac:(macro-id|schema-version|local-id)|ri:version-at-save|class|style|id")


def read(original: Original) -> Document:
    return read_page(decode_page(original.data(), original.encoding), original.label, original.fetch)


def decode_page(data: bytes, encoding: str | None = None) -> str:
    declared = _CHARSET.search(data[:4096])
    try:
        name = codecs.lookup(declared[1].decode()).name if declared else "utf"
        b"a".decode(name, "ignore")
    except (LookupError, UnicodeError):
        name = "utf"
    # Browsers read Latin-1 as Windows-1252. A page that claims Unicode is only asked once it has proved not to be.
    return decode(data, "cp1252" if name in ("iso8859-1", "ascii") else encoding if name.startswith("utf") else name)


def read_page(markup: str, label: str, fetch: Fetch) -> Document:
    root = _parse(markup, label)
    declared = next((text_of(title) for title in root.xpath("//title[not(ancestor::svg)]")), "")
    site_names = root.xpath("//meta[@property='og:site_name' or @name='application-name']/@content")
    page = _Page(root, label, fetch)
    page.simplify()
    _mark_footer(root)
    text = write(root)
    if drawn := drawn_by_script(root, page.scripts, text, fetch):
        text = f"{text}\n\n{drawn}".lstrip()
    return Document(without_site_name(declared, first_heading(text), site_names), text)


def _parse(markup: str, label: str) -> Element:
    # An HTML parser takes CDATA for a comment, and libxml2 stops at the first </html>.
    markup = _ENDS.sub("", _CDATA.sub(lambda found: html.escape(found[1], quote=False), legal(markup)))
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(markup.encode(), parser) if markup.strip() else None
    if root is None:
        return node("html")
    depth = 0
    for event, _ in etree.iterwalk(root, ("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > limits.HTML_NESTING:
            raise limits.too_deep(label, limits.HTML_NESTING)
    return root


def _mark_footer(root: Element) -> None:
    """The footer that ends a page is kept, after a line that says what it is."""
    for footer in root.xpath(_PAGE_FOOTERS)[-1:]:
        if text_of(footer).strip() and not footer.xpath("following::text()[normalize-space()]"):
            _prepend(footer, node("p", FOOTER_MARK))


class _Page:
    def __init__(self, root: Element, label: str, fetch: Fetch) -> None:
        self.root, self.label, self.fetch = root, label, fetch
        self.styles = styles_of(root, fetch)
        self.scripts: list[tuple[Element, bool]] = []

    def simplify(self) -> None:
        pending = [self.root]
        while pending:
            element = pending.pop()
            style = self.styles.of.get(element, Style())
            sign, tag = drawn_sign(element, style), element.tag
            content = self._stand_in(element)
            if content is None or tag == "svg":
                give_look(element, style, self.styles)
            if content is None:
                pending += reversed(element)
            else:
                _replace(element, *content)
            if element in self.styles.of or element.attrib or element.tag in ("template", "dialog"):
                self._apply_style(element, self.styles.of.get(element, Style()))
            if sign:
                _prepend(element, sign)

    def _stand_in(self, element: Element) -> list[Content] | None:
        """What takes the element's place, or None where it stays."""
        tag = element.tag
        if tag == "script":
            if element.get("type", "").startswith("math/"):
                return [element.text or ""]
            self.scripts.append(
                (
                    node("script", element.text or "", src=element.get("src", ""), type=element.get("type", "")),
                    element.getparent().tag != "head",
                )
            )
            return []
        if tag == "meta" and (redirect := _REDIRECT.search(element.get("content", ""))):
            return [node("p", node("a", href=redirect[1]))]
        if tag == "nav" or element.get("role") == "navigation":
            self.styles.of.pop(element, None)
            return [node("p", text_of(each)) for each in element.iter("p") if _is_prose(each)]
        if tag in _UNSEEN or _is_furniture(element):
            self.styles.of.pop(element, None)
            return []
        if tag in _EMBEDDED:
            return self._embedded(element)
        if tag == "svg":
            return [fingerprints.unread(self._with_references(element), " ".join(element.itertext()))]
        if tag in ("math", "mml:math"):
            return [linear(element)]
        if tag in ("input", "select", "textarea", "progress", "meter"):
            return [" ", _control(element), " ", *_destination(element)]
        if ":" in tag and (macro := _wiki_macro(element)) is not None:
            return macro
        _spell_out(element)
        return None

    def _embedded(self, element: Element) -> list[Content]:
        if inner := element.get("srcdoc"):
            return [node("written-text", read_page(inner, self.label, self.fetch).text)]
        is_pixel = {element.get("width"), element.get("height")} <= {"0", "1"}
        if is_pixel and not element.get("alt"):
            return []
        alt = element.get("alt") or element.get("title") or text_of(element)
        address = next(filter(None, map(element.get, _ADDRESSES)), None)
        if address and not len(element):
            return [fingerprints.unread(fingerprints.of_reference(address, self.fetch), alt)]
        return [fingerprints.unread(self._with_references(element), alt)]

    def _with_references(self, element: Element) -> str:
        """The fingerprint of markup and of what it points to, in this page or beside it."""
        parts = [fingerprints.of_element(element)]
        for address in element.xpath(".//@*[name() = 'src' or name() = 'data' or contains(name(), 'href')]"):
            if address.startswith("#"):
                parts += map(fingerprints.of_element, self.root.xpath("//*[@id = $id]", id=address[1:]))
            else:
                parts.append(fingerprints.of_reference(address, self.fetch))
        return fingerprints.of_values(*parts)

    def _apply_style(self, element: Element, applied: Style) -> None:
        style = applied.values
        if picture := style.get("background-image"):
            is_icon = element.tag in ("li", "td", "span") and "background-image" not in applied.themed
            if is_icon or not text_of(element).strip():
                _prepend(element, fingerprints.unread(fingerprints.of_reference(picture, self.fetch)))
        if style.get("text-transform") == "uppercase" and element.tag == "span" and not len(element):
            element.text = (element.text or "").upper()
        if font := element.get("face") or style.get("font-family"):
            _show_in_font(element, font.partition(",")[0].strip("\"' "))
        if "before" in style:
            _prepend(element, added_text(style["before"], element))
        if "after" in style:
            element.append(node("span", added_text(style["after"], element)))
        if element.tag == "ol" and "list-style" in style:
            element.set("type", style_named(style["list-style"]))
        if element.tag in ("div", "code") and style.get("white-space") == "pre" and "\n" in text_of(element).strip():
            element.tag = "pre"
        if "line-through" in style.get("text-decoration", "") or _STRUCK_CLASS.search(element.get("class", "")):
            _wrap_content(element, node("s"))
        if "overline" in style.get("text-decoration", ""):
            _wrap_content(element, aside("overlined"))
        if (shift := style.get("vertical-align")) in ("super", "sub") and element.tag not in ("sup", "sub"):
            _wrap_content(element, node(str(shift)[:3]))
        if is_hidden(element, style):
            _wrap_content(element, aside("hidden"))


def _is_prose(paragraph: Element) -> bool:
    """A menu has links and their labels. A sentence among them is a notice."""
    return len(" ".join(paragraph.xpath(".//text()[not(ancestor::a)]")).split()) >= _LEAST_PROSE_WORDS


def _is_furniture(element: Element) -> bool:
    role = element.get("role")
    if role in _FURNITURE_ROLES or (role == "button" and element.tag == "input" and "aria-controls" in element.attrib):
        return True
    if element.tag != "a" or "#" not in element.get("href", ""):
        return False
    text = text_of(element).strip(" \n\u200b")
    is_local = element.get("href").startswith("#")
    is_permalink = element.xpath(f"{_BESIDE_A_HEADING}|ancestor::dt") or (is_local and element.find(".//svg") is None)
    is_skip_link = is_local and "skip" in element.get("class", "")
    return is_skip_link or (text in _PERMALINK_SIGNS and element.find(".//img") is None and bool(is_permalink))


def _destination(element: Element) -> list[Content]:
    """Where a form is sent, or where its button sends it."""
    address = element.get("action" if element.tag == "form" else "formaction", "").strip()
    return [aside("sent to", address)] if address.strip("#") else []


def _control(element: Element) -> Content:
    kind = element.get("type", "").lower()
    if element.tag == "select":
        options = element.iter("option")
        return " ".join(
            f"{tick('selected' in option.attrib)} {text_of(option) or option.get('value', '')}" for option in options
        )
    if kind in ("checkbox", "radio"):
        return tick("checked" in element.attrib)
    if kind == "hidden":
        name, value = element.get("name", ""), element.get("value")
        return aside("hidden", f"{name}={value}") if value and not _TOKEN.search(name) else ""
    if element.tag in ("progress", "meter") and "max" in element.attrib:
        return f"{element.get('value', '')}/{element.get('max')}"
    # An empty field holds its place, or one value in either of two fields would read the same.
    return element.get("value") or text_of(element) or f"___ {element.get('placeholder') or element.get('alt') or ''}"


def _spell_out(element: Element) -> None:
    """Puts into the text what an element says only through its attributes."""
    if element.tag == "ins":
        _wrap_content(element, aside("inserted"))
    if not element.attrib:
        return
    for destination in _destination(element):
        _prepend(element, destination)
    if (state := next(filter(None, map(element.get, _STATES)), None)) in ("true", "false"):
        _prepend(element, tick(state == "true") + " ")
    elif element.tag in ("abbr", "acronym", "span", "td") and element.get("title") and text_of(element).strip():
        element.append(node("span", f" ({element.get('title')})"))
    elif not len(element) and not (element.text or "").strip():
        if name := element.get("aria-label") or element.get("title") or element.get("datetime") or element.get("alt"):
            element.text = legal(f" {name} ")
        elif element.tag in _ICONS and (names := element.get("class")) and (element.tag == "i" or _ICON.search(names)):
            element.text = fingerprints.unread(fingerprints.of_values(sorted(names.split())), "icon")
        elif drawn := element.get("data-icon") or element.get("data-feather") or element.get("data-lucide"):
            element.text = fingerprints.unread(fingerprints.of_values(drawn), "icon")
        elif "-" in element.tag:
            element.text = fingerprints.unread(fingerprints.of_element(element), element.tag)
    if element.tag == "area":
        element.tag = "a"


def _wiki_macro(element: Element) -> list[Content] | None:
    """Reads the tags of Confluence's storage format, and of any other that says things in attributes."""
    tag = element.tag
    if tag == "ac:task-id":
        return []
    if tag == "ac:task-status":
        return [tick(text_of(element).strip() == "complete"), " "]
    if tag == "ac:parameter" and not len(element):
        return [aside(element.get("ac:name", ""), text_of(element))]
    element.tag = _WIKI_TAGS.get(tag, "span")
    values = [value for name, value in element.items() if not _WIKI_IDS.fullmatch(name)]
    if values and values != ["code"] and not tag.startswith(("o:", "w:", "st1:", "epub:")):
        _prepend(element, aside(tag.rpartition(":")[2], " ".join(values)))
    return None


def _show_in_font(element: Element, font: str) -> None:
    for inner in element.iter():
        if inner.text and inner.text != (shown := in_font(inner.text, font)) and inner.text.strip():
            inner.text = shown


def _replace(element: Element, *content: Content) -> None:
    for child in list(element):
        element.remove(child)
    element.tag, element.text = "span", None
    element.append(node("span", *content))


def _prepend(element: Element, content: Content) -> None:
    element.insert(0, node("span", content, element.text or ""))
    element.text = None


def _wrap_content(element: Element, wrapper: Element) -> None:
    wrapper.text, element.text = element.text, None
    wrapper.extend(list(element))
    if element.tag == "ol":
        # The items must stay the children of what numbers them.
        wrapper.append(
            node("ol", *list(wrapper), **{key: element.get(key) for key in ("start", "type") if element.get(key)})
        )
    element.append(wrapper)
