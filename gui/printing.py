"""A report as a PDF."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QEventLoop, QIODevice, QMarginsF, QPointF, QRectF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from shiboken6 import delete

from hdsb.exchange import report
from hdsb.reasoning.wording import printable

_FOOTER = 24


def as_pdf(
    sections: Sequence[report.Section], title: str = "Handover", picture: QImage | None = None
) -> bytes:
    """Every page ends with the first section's title and first line, so none can go astray.

    `picture` goes after the first section, at the width of the page.
    """
    # A long document starts a timer, for which a worker's thread needs the dispatcher of a loop.
    QEventLoop()
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 14, 16, 12), QPageLayout.Unit.Millimeter)
    body = QRectF(0, 0, writer.width(), writer.height() - _FOOTER)
    font = QFont()
    font.setPointSize(9)
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(font)
    document.setIndentWidth(18)
    figure = ""
    if picture:
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("picture"), picture)
        width = int(body.width() - 2 * document.documentMargin())
        height = width * picture.height() // picture.width()
        figure = f'<p><img src="picture" width="{width}" height="{height}"></p>'
    document.setHtml(report.as_html(sections[:1]) + figure + report.as_html(sections[1:]))
    document.setPageSize(body.size())
    _keep_headings_with_their_lines(document)
    context = QAbstractTextDocumentLayout.PaintContext()
    # Paper is white, whatever the window's theme.
    context.palette = QPalette(QColor("white"))
    footer = printable(f"{sections[0].title} · {sections[0].lines[0].text}")
    with QPainter(writer) as painter:
        painter.setFont(font)
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
            context.clip = body.translated(0, page * body.height())
            painter.save()
            painter.setClipRect(body)
            painter.translate(QPointF(0, -page * body.height()))
            document.documentLayout().draw(painter, context)
            painter.restore()
            line = QRectF(0, body.bottom(), body.width(), _FOOTER)
            text = f"Page {page + 1} of {document.pageCount()} · {footer}"
            painter.drawText(line, Qt.AlignmentFlag.AlignBottom, text)
    # PySide never lets go of what `setPaintDevice` was given.
    delete(document)
    delete(writer)
    return bytes(buffer.data().data())


def _keep_headings_with_their_lines(document: QTextDocument) -> None:
    """Without its heading, a closed risk at the top of a page could pass for a diagnosis."""

    def page_of(block: QTextBlock) -> float:
        # Qt lays a long text out lazily, and crashes on a line that it has not reached.
        document.pageCount()
        top = document.documentLayout().blockBoundingRect(block).top()
        return (top + block.layout().lineAt(0).y()) // document.pageSize().height()

    block = document.begin()
    while (following := block.next()).isValid():
        style = block.blockFormat()
        if style.headingLevel() and page_of(block) < page_of(following):
            style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(style)
        block = following
