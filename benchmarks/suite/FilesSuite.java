package suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** The same million rows as people save them, each beside the clean CSV file. */
record FilesSuite(Bench bench) {
    private static final int ROWS = 1_000_000;
    private static final int SHEET_ROWS = 300_000;
    private static final String SALES = """
            (SELECT i AS id, DATE '2020-01-01' + (hash(i, 1) %% 1500)::INT AS day, ['Köln', 'Zürich', 'Málaga', 'Leeds', 'Århus'][(1 + hash(i, 2) %% 5)::INT] AS city,
              'Customer ' || hash(i, 3) %% 50000 AS customer, 1 + hash(i, 4) %% 20 AS quantity, (hash(i, 5) %% 1000000)::DECIMAL(9, 0) * 0.01 AS amount,
              (hash(i, 6) %% 10000000)::DECIMAL(9, 0) * 0.0001 AS weight FROM range(%d) t(i))""".formatted(ROWS);

    private Path file(String name) {
        return bench.folder().resolve("sales").resolve(name);
    }

    private Path copy(String name, String select, String options) throws IOException, SQLException {
        Files.createDirectories(file(""));
        if (!Files.exists(file(name))) {
            HandSql.run(List.of("COPY (SELECT " + select + " FROM " + SALES + ") TO " + HandSql.quoted(file(name))
                    + " (" + options + ")"));
        }
        return file(name);
    }

    private Path clean() throws IOException, SQLException {
        return copy("clean.csv", "*", "FORMAT csv");
    }

    /** Each run's answer is checked against that of SQL on the generated rows. */
    private Bench.Run checked(String kind, Path data, int rows) {
        return checked(kind, data, rows, Clock.WALL);
    }

    private enum Clock {
        WALL,
        PROCESSOR
    }

    private Bench.Run checked(String kind, Path data, int rows, Clock clock) {
        return () -> {
            bench.remove("sales");
            double seconds = bench.cliff("sales", kind, data);
            if (kind.equals("written")) {
                seconds = bench.edk("stream", "set", "Writeable.Sales", data.toString(), "-w", "sales");
            }
            if (clock == Clock.PROCESSOR) {
                seconds = bench.processorSeconds();
            }
            HandSql.run(List.of(
                    "COPY (SELECT city, count(*) AS count, max(customer) AS customer, max(day) AS last, sum(quantity)::BIGINT AS quantity,"
                            + " sum(amount) AS amount, sum(weight)::DOUBLE AS v1 FROM " + SALES + " WHERE id < " + rows
                            + " GROUP BY ALL) TO " + HandSql.quoted(file("totals.parquet"))));
            bench.compare(bench.answer("sales", "Result"), "sales/totals.parquet");
            return seconds;
        };
    }

    void forms() throws IOException, SQLException {
        String text = Files.readString(clean());
        Map<String, Bench.Run> forms = new LinkedHashMap<>();
        forms.put(
                "semicolons and decimal commas",
                checked(
                        "file",
                        copy(
                                "commas.csv",
                                "* REPLACE (replace(amount::VARCHAR, '.', ',') AS amount, replace(weight::VARCHAR, '.', ',') AS weight)",
                                "DELIMITER ';'"),
                        ROWS));
        forms.put(
                "a title",
                checked("file", Files.writeString(file("title.csv"), "Sales by customer\n\n" + text, UTF_8), ROWS));
        forms.put("dates such as 31/01/2020", checked("file", copy("dates.csv", "*", "DATEFORMAT '%d/%m/%Y'"), ROWS));
        forms.put(
                "Windows-1252",
                checked(
                        "windows",
                        Files.writeString(file("windows.csv"), text, Charset.forName("windows-1252")),
                        ROWS));
        forms.put("JSON Lines", checked("file", copy("lines.jsonl", "*", "FORMAT json"), ROWS));
        forms.put("`stream set`", checked("written", copy("keyed.csv", "id AS key, *", "FORMAT csv"), ROWS));
        List<Bench.Run> runs = new ArrayList<>(forms.values());
        runs.add(checked("file", clean(), ROWS));
        List<Double> times = bench.medians(runs.toArray(Bench.Run[]::new));
        int index = 0;
        for (String form : forms.keySet()) {
            Bench.report("A million rows: " + form + ", beside clean CSV", times.get(index++), times.get(forms.size()));
        }
    }

    void workbook() throws IOException, SQLException {
        Path book = file("sales.xlsx");
        if (!Files.exists(book)) {
            writeWorkbook(Files.readAllLines(clean()).subList(0, SHEET_ROWS + 1), book);
        }
        List<Double> times = bench.medians(
                checked("file", book, SHEET_ROWS),
                () -> bench.java(
                        List.of("-cp", System.getProperty("java.class.path")),
                        BareCells.class,
                        List.of(book.toString())));
        Bench.report("A workbook of 300,000 rows, beside a bare read of its cells", times.get(0), times.get(1));
    }

    private static void writeWorkbook(List<String> lines, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file);
                Workbook book = new Workbook(out, "Benchmarks", "1.0")) {
            Worksheet sheet = book.newWorksheet("Sales");
            for (int row = 0; row < lines.size(); row++) {
                String[] cells = lines.get(row).split(",", -1);
                for (int column = 0; column < cells.length; column++) {
                    if (row == 0 || column == 2 || column == 3) {
                        sheet.value(row, column, cells[column]);
                    } else if (column == 1) {
                        sheet.value(row, column, LocalDate.parse(cells[column]));
                        sheet.style(row, column).format("yyyy-mm-dd").set();
                    } else {
                        sheet.value(row, column, Double.parseDouble(cells[column]));
                    }
                }
            }
        }
    }

    void smallFiles() throws IOException, SQLException {
        List<String> lines = Files.readAllLines(clean());
        List<Double> times = bench.medians(
                checked("folder", split(lines, 1000, 1000), ROWS),
                checked("file", clean(), ROWS),
                checked("folder", split(lines, 10_000, 100), ROWS),
                checked("folder", split(lines, 1000, 100), ROWS / 10),
                checked("folder", split(lines, 1000, 10), ROWS / 100, Clock.PROCESSOR),
                checked("folder", split(lines, 1, 10_000), ROWS / 100, Clock.PROCESSOR));
        Bench.report("1,000 files of ten rows, beside one file, in processor time", times.get(4), times.get(5));
        Bench.report("1,000 files of 1,000 rows, beside one file", times.get(0), times.get(1));
        Bench.report("10,000 files of 100 rows, beside 1,000 such files", times.get(2), times.get(3));
    }

    private Path split(List<String> lines, int files, int rows) throws IOException {
        Path folder = Files.createDirectories(file(files + "x" + rows));
        for (int i = 0; i < files; i++) {
            Path part = folder.resolve(i + ".csv");
            if (!Files.exists(part)) {
                Files.writeString(
                        part,
                        lines.get(0) + "\n" + String.join("\n", lines.subList(1 + i * rows, 1 + (i + 1) * rows))
                                + "\n");
            }
        }
        return folder;
    }
}
