package dev.edk.internal.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.aalto.UncheckedStreamException;
import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Limits;
import dev.edk.diagnostic.Location;
import dev.edk.internal.format.spelling.CellFormat;
import dev.edk.internal.format.spelling.DateSpelling;
import dev.edk.internal.text.Text;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.FilenameUtils;

/**
 * An open workbook, as ECMA-376 defines it: its sheets, and what their cells refer to. Parts are found by their relationships and
 * elements by their local names, which serves the strict and the transitional form alike.
 */
public final class XlsxFile implements AutoCloseable {
    private static final Pattern ESCAPE = Pattern.compile("_x([0-9A-Fa-f]{4})_");

    /** The last eight letters of an element's name. */
    private static final long MERGE_CELL =
            ByteBuffer.wrap("ergeCell".getBytes(UTF_8)).getLong();

    private static final XMLInputFactory XML = new InputFactoryImpl();

    static {
        XML.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    }

    /** Takes each element of a part at its start, and says whether it wants more. It may read on to the element's end. */
    interface Elements {
        boolean visit(XMLStreamReader element) throws XMLStreamException, IOException;
    }

    private record Link(String type, String part) {}

    private record Sheet(String name, String part, boolean visible) {}

    private final ZipFile zip;
    private final Location place;
    private final Map<String, ZipEntry> parts = new HashMap<>();
    private final Set<ZipEntry> mayMerge = new HashSet<>();
    private final List<Sheet> sheets = new ArrayList<>();
    private final List<String> strings = new ArrayList<>();
    private final List<CellFormat> styles = new ArrayList<>();
    private LocalDate dayZero = DateSpelling.DAY_ZERO;
    private boolean awaitsCalculation;

    private XlsxFile(ZipFile zip, Location place) {
        this.zip = zip;
        this.place = place;
    }

    public static XlsxFile open(Path file, Location place) throws IOException {
        XlsxFile book;
        try {
            book = new XlsxFile(new ZipFile(file.toFile()), place);
        } catch (ZipException | EOFException e) {
            throw damaged(place);
        }
        try {
            book.checkParts();
            book.readWorkbook();
            return book;
        } catch (IOException | RuntimeException e) {
            book.close();
            throw e instanceof EdkException known ? known : damaged(place);
        }
    }

    private static EdkException damaged(Location place) {
        return Code.BAD_FILE
                .because(
                        "This is not a whole .xlsx workbook. It may be empty, damaged, protected by a password, or of the old .xls kind.")
                .withHelp("Save it again as .xlsx, without a password.")
                .at(place)
                .error();
    }

    /** Unpacks everything once, because the sizes that a zip file states may lie. */
    private void checkParts() throws IOException {
        long all = 0;
        byte[] buffer = new byte[1 << 16];
        for (ZipEntry entry : Collections.list(zip.entries())) {
            parts.put(entry.getName().replace('\\', '/').toLowerCase(Locale.ROOT), entry);
            var checksum = new CRC32();
            long size = 0;
            long last = 0;
            boolean merges = false;
            try (InputStream in = zip.getInputStream(entry)) {
                long sinceTag = 0;
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    checksum.update(buffer, 0, count);
                    size += count;
                    for (int i = 0; i < count; i++) {
                        sinceTag = buffer[i] == '<' ? 0 : sinceTag + 1;
                        last = last << Byte.SIZE | (buffer[i] & 0xFF);
                        // A zero byte is of UTF-16, in which the name would not be found.
                        merges |= last == MERGE_CELL || buffer[i] == 0;
                    }
                    if (all + size > Limits.WORKBOOK_BYTES || sinceTag > Limits.ROW_LENGTH) {
                        throw oversized();
                    }
                }
            }
            if (checksum.getValue() != entry.getCrc() || size != entry.getSize()) {
                throw damaged(place);
            }
            if (merges) {
                mayMerge.add(entry);
            }
            all += size;
        }
    }

    private EdkException oversized() {
        return Code.BAD_FILE
                .because("Unpacked, the workbook passes the limit of " + (Limits.WORKBOOK_BYTES >> 20) + " MiB, of "
                        + (Limits.WORKBOOK_TEXT_BYTES >> 20) + " MiB of shared text, or of one cell's length.")
                .withHelp("Save the sheet as CSV.")
                .at(place)
                .error();
    }

    private void readWorkbook() throws IOException {
        String main = linked(links(""), "officeDocument").orElseThrow(() -> damaged(place));
        Map<String, Link> links = links(main);
        readInMemoryPart(main, element -> {
            switch (element.getLocalName()) {
                case "workbookPr" -> dayZero = flag(element, "date1904") ? LocalDate.of(1904, 1, 1) : dayZero;
                case "calcPr" ->
                    awaitsCalculation = flag(element, "fullCalcOnLoad")
                            || attribute(element, "calcOnSave").matches("0|false");
                case "sheet" -> {
                    Link link = links.get(attribute(element, "id"));
                    if (link != null && link.type().equals("worksheet")) {
                        sheets.add(new Sheet(
                                unescape(attribute(element, "name")),
                                link.part(),
                                attribute(element, "state").matches("|visible")));
                    }
                }
                default -> {}
            }
            return true;
        });
        Optional<String> shared = linked(links, "sharedStrings");
        if (shared.isPresent()) {
            readInMemoryPart(
                    shared.get(), element -> !element.getLocalName().equals("si") || strings.add(richText(element)));
        }
        Optional<String> formats = linked(links, "styles");
        if (formats.isPresent()) {
            readStyles(formats.get());
        }
    }

    private void readStyles(String part) throws IOException {
        Map<String, CellFormat> custom = new HashMap<>();
        readInMemoryPart(part, element -> {
            if (element.getLocalName().equals("numFmt")) {
                custom.put(attribute(element, "numFmtId"), CellFormat.of(attribute(element, "formatCode")));
            }
            if (!element.getLocalName().equals("cellXfs")) {
                return true;
            }
            while (nextChild(element)) {
                String id = attribute(element, "numFmtId");
                styles.add(
                        id.isEmpty()
                                ? CellFormat.GENERAL
                                : custom.computeIfAbsent(id, key -> CellFormat.builtIn(Integer.parseInt(key))));
                skip(element);
            }
            return false;
        });
    }

    /** A part's relationships by their ids; the package's own for the empty name. */
    private Map<String, Link> links(String part) throws IOException {
        String folder = FilenameUtils.getPath(part);
        Map<String, Link> links = new HashMap<>();
        readInMemoryPart(folder + "_rels/" + FilenameUtils.getName(part) + ".rels", element -> {
            String target = attribute(element, "Target").replace('\\', '/');
            String path = FilenameUtils.normalize(target.startsWith("/") ? target.substring(1) : folder + target, true);
            links.put(
                    attribute(element, "Id"),
                    new Link(
                            FilenameUtils.getName(attribute(element, "Type")),
                            String.valueOf(path).toLowerCase(Locale.ROOT)));
            return true;
        });
        return links;
    }

    /** Some writers name a part that they then have no need to write. */
    private Optional<String> linked(Map<String, Link> links, String type) {
        return links.values().stream()
                .filter(link -> link.type().equals(type))
                .map(Link::part)
                .filter(parts::containsKey)
                .findFirst();
    }

    /** Reads a part whose content stays in memory. */
    private void readInMemoryPart(String part, Elements visitor) throws IOException {
        if (entry(part).getSize() > Limits.WORKBOOK_TEXT_BYTES) {
            throw oversized();
        }
        read(part, visitor);
    }

    private ZipEntry entry(String part) {
        return Optional.ofNullable(parts.get(part)).orElseThrow(() -> damaged(place));
    }

    void read(String part, Elements visitor) throws IOException {
        try (InputStream in = zip.getInputStream(entry(part))) {
            XMLStreamReader xml = XML.createXMLStreamReader(in);
            while (xml.hasNext()) {
                if (xml.next() == XMLStreamConstants.START_ELEMENT && !visitor.visit(xml)) {
                    return;
                }
            }
        } catch (XMLStreamException | UncheckedStreamException | NumberFormatException | DateTimeException e) {
            throw damaged(place);
        }
    }

    /** The named sheet, or else all visible ones: at least one. */
    public List<SheetGrid> sheets(Optional<String> name) {
        List<SheetGrid> grids = sheets.stream()
                .filter(sheet -> name.map(sheet.name()::equalsIgnoreCase).orElse(sheet.visible()))
                .map(sheet -> new SheetGrid(this, sheet.name(), sheet.part()))
                .toList();
        if (grids.isEmpty()) {
            List<String> names = sheets.stream().map(Sheet::name).toList();
            String wanted = name.orElse("");
            throw Code.BAD_FILE
                    .because("The workbook has no "
                            + name.map(each -> "sheet " + Text.quote(each)).orElse("visible sheet")
                            + ". Its sheets are " + Text.quoteAll(names) + ".")
                    .withHelp("Name one with .sheet(...).")
                    .suggesting(wanted, names)
                    .at(place)
                    .error();
        }
        return grids;
    }

    /** False only if the sheet has no merged cells. */
    boolean mayMerge(String part) {
        return mayMerge.contains(entry(part));
    }

    LocalDate dayZero() {
        return dayZero;
    }

    /** Whether the writer has left the formulas for a spreadsheet program to calculate. */
    boolean awaitsCalculation() {
        return awaitsCalculation;
    }

    String sharedString(int index) throws XMLStreamException {
        if (index < 0 || index >= strings.size()) {
            throw new XMLStreamException("no such string");
        }
        return strings.get(index);
    }

    CellFormat style(int index) {
        return index >= 0 && index < styles.size() ? styles.get(index) : CellFormat.GENERAL;
    }

    /** In any namespace; empty if it is absent. */
    static String attribute(XMLStreamReader element, String name) {
        for (int i = 0; i < element.getAttributeCount(); i++) {
            if (element.getAttributeLocalName(i).equals(name)) {
                return element.getAttributeValue(i);
            }
        }
        return "";
    }

    private static boolean flag(XMLStreamReader element, String name) {
        return attribute(element, name).matches("1|true");
    }

    /** Moves from an element's start, or the end of a child, to the next child's start. False at the element's end. */
    static boolean nextChild(XMLStreamReader xml) throws XMLStreamException {
        int event = xml.next();
        while (event != XMLStreamConstants.START_ELEMENT && event != XMLStreamConstants.END_ELEMENT) {
            event = xml.next();
        }
        return event == XMLStreamConstants.START_ELEMENT;
    }

    /** Moves from an element's start to its end. */
    static void skip(XMLStreamReader xml) throws XMLStreamException {
        for (int depth = 1; depth > 0; ) {
            depth += nextChild(xml) ? 1 : -1;
        }
    }

    /** The text of an element's runs, without their phonetic guides. */
    static String richText(XMLStreamReader xml) throws XMLStreamException {
        StringBuilder text = new StringBuilder();
        for (int depth = 1; depth > 0; ) {
            if (!nextChild(xml)) {
                depth--;
            } else if (xml.getLocalName().equals("r")) {
                depth++;
            } else if (xml.getLocalName().equals("t") && text.length() <= Limits.ROW_LENGTH) {
                text.append(xml.getElementText());
            } else if (xml.getLocalName().equals("t")) {
                throw new XMLStreamException("too long");
            } else {
                skip(xml);
            }
        }
        return unescape(text.toString());
    }

    static String unescape(String text) {
        return !text.contains("_x")
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(code ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
