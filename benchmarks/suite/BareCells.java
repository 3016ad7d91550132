package suite;

import java.io.File;
import java.io.IOException;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;

/** The baseline for workbooks: a library reads each cell's text, and nothing is checked, converted or stored. */
public final class BareCells {
    private BareCells() {}

    public static void main(String[] args) throws IOException {
        try (ReadableWorkbook book = new ReadableWorkbook(new File(args[0]));
                Stream<Row> rows = book.getFirstSheet().openStream()) {
            System.out.println(rows.flatMap(Row::stream)
                    .mapToLong(cell -> cell.getRawValue().length())
                    .sum());
        }
    }
}
