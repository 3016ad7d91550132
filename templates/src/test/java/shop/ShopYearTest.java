package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.edk.codegen.TemplateLoader;
import dev.edk.deploy.Edk;
import dev.edk.deploy.ImmutableOptions;
import dev.edk.deploy.Options;
import dev.edk.deploy.QueryResult;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.Template;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The shop through a year: its orders land in folders that are archived, its schema changes three times, some nights
 * fail, and each month is closed. The reference is a list of the lines that were sold. CI deploys every day, and other
 * builds every tenth.
 */
class ShopYearTest {
    private static final int DAYS_APART = System.getenv("CI") == null ? 10 : 1;
    private static final List<String> LANDING = List.of("web_orders", "till_orders", "order_items");
    private static final List<String> SKUS = List.of("TEA", "JAM", "COFFEE");
    private static final List<String> CATEGORIES = List.of("Drinks", "Pantry", "Drinks");
    private static final List<Long> CENTS = List.of(450L, 320L, 800L);

    private record Buyer(int id, String region, String tier, LocalDate updated) {}

    private record Sold(LocalDate day, Buyer buyer, String category, long cents) {}

    @TempDir
    private Path folder;

    private final Random random = new Random(2025);
    private final Map<Integer, Buyer> buyers = new TreeMap<>();
    private final List<Sold> sold = new ArrayList<>();
    private final Map<String, List<Sold>> closes = new TreeMap<>();
    private Template template;
    private int changes;
    private int versions;

    private Path project() {
        return folder.resolve("shop");
    }

    private void edit(String file, String from, String to) throws IOException {
        Path source = project().resolve(file + ".java");
        assertThat(Files.readString(source)).contains(from);
        Files.writeString(source, Files.readString(source).replace(from, to));
    }

    private void compile() {
        template = new TemplateLoader(folder.resolve("cache"))
                .load(project(), Optional.empty(), Map.of())
                .template();
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(project().resolve("data/" + name).getParent());
        Files.writeString(project().resolve("data/" + name), text);
    }

    private void setUp() throws IOException {
        FileUtils.copyDirectory(new File("shop"), project().toFile());
        // The shop as it is lies on this test's own class path.
        for (String file : List.of("Shop", "Sources", "Staging", "Intermediate", "Marts")) {
            edit(file, "package shop;", "package year;");
        }
        edit("Sources", "return new SourceBuilder(name)", """
                if (file.contains("order")) {
                    return new SourceBuilder(name).files(type, "data/" + file, "*.csv").keepRemoved().outputStream();
                }
                return new SourceBuilder(name)""");
        write("products.csv", "sku,category,price\nTEA,Drinks,4.50\nJAM,Pantry,3.20\nCOFFEE,Drinks,8.00\n");
        compile();
    }

    private void changeSchema() throws IOException {
        switch (++changes) {
            case 1 ->
                edit(
                        "Sources",
                        "LocalDate updated)",
                        "LocalDate updated, @Column(optional = true) @Nullable String email)");
            case 2 -> {
                edit("Sources", "long quantity", "@Column(formerly = \"quantity\") long units");
                edit("Staging", ".quantity", ".units");
                edit("Intermediate", ".quantity", ".units");
            }
            default -> {
                edit("Sources", "String tier", "@Column(formerly = \"tier\") String level");
                edit("Intermediate", "customers.of(f).tier", "customers.of(f).level");
                edit(
                        "Staging",
                        "PipelineBuilder(\"CustomerHistory\")",
                        "PipelineBuilder(\"Members\").formerly(\"CustomerHistory\")");
            }
        }
        compile();
    }

    /** The export has only the customers as they are now. */
    private void exportBuyers() throws IOException {
        write(
                "customers.csv",
                "customer_id,region,updated," + (changes > 2 ? "level" : "tier") + (changes > 0 ? ",email\n" : "\n")
                        + buyers.values().stream()
                                .map(each -> "%s,%s,%s,%s%s\n"
                                        .formatted(
                                                each.id,
                                                each.region,
                                                each.updated,
                                                each.tier,
                                                changes > 0 ? "," + each.id + "@example.com" : ""))
                                .collect(Collectors.joining()));
    }

    /** Writes the day's orders, and gives its file of items. */
    private String trade(LocalDate day) throws IOException {
        StringBuilder web = new StringBuilder("order_id,customer_id,placed,status\n");
        StringBuilder till = new StringBuilder("receipt,customer_id,day\n");
        StringBuilder items = new StringBuilder("order_id,sku," + (changes > 1 ? "units\n" : "quantity\n"));
        for (int i = 1 + random.nextInt(4); i > 0; i--) {
            String order = day + "/" + i;
            Buyer buyer = List.copyOf(buyers.values()).get(random.nextInt(buyers.size()));
            int channel = random.nextInt(5);
            int sku = random.nextInt(SKUS.size());
            int quantity = 1 + random.nextInt(3);
            if (channel < 3) {
                web.append("%s,%s,%sT12:00:00Z,%s\n"
                        .formatted(order, buyer.id, day, channel == 0 ? "Cancelled" : "shipped"));
            } else {
                till.append("%s,%s,%s\n".formatted(order, buyer.id, day));
            }
            items.append("%s,%s,%s\n".formatted(order, SKUS.get(sku), quantity));
            if (channel > 0) {
                sold.add(new Sold(day, buyer, CATEGORIES.get(sku), quantity * CENTS.get(sku)));
            }
        }
        write("web_orders/" + day + ".csv", web.toString());
        write("till_orders/" + day + ".csv", till.toString());
        return items.toString();
    }

    private static List<String> query(Snapshot snapshot, String sql) {
        try (QueryResult result = snapshot.query(sql);
                var rows = result.values()) {
            return rows.map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(",")))
                    .toList();
        }
    }

    private static List<String> totals(List<Sold> lines, Function<Sold, Object> group) {
        return lines.stream()
                .collect(Collectors.groupingBy(group, Collectors.summingLong(Sold::cents)))
                .entrySet()
                .stream()
                .map(each -> each.getKey() + "," + each.getValue())
                .toList();
    }

    private static void assertMarts(Snapshot snapshot, List<Sold> lines) {
        String cents = "(revenue * 100)::BIGINT";
        assertThat(query(snapshot, "SELECT category, " + cents + " FROM Categories"))
                .containsExactlyInAnyOrderElementsOf(totals(lines, Sold::category));
        assertThat(query(snapshot, "SELECT day, " + cents + " FROM Daily WHERE revenue > 0"))
                .containsExactlyInAnyOrderElementsOf(totals(lines, Sold::day));
        assertThat(query(snapshot, "SELECT region, tier, " + cents + " FROM Revenue WHERE tier IS NOT NULL"))
                .containsExactlyInAnyOrderElementsOf(totals(lines, line -> line.buyer.region + "," + line.buyer.tier));
    }

    @Test
    void endsEqualToWhatWasSold() throws IOException {
        setUp();
        int failed = 0;
        try (Edk edk = Edk.open(folder.resolve("workspace"))) {
            for (LocalDate day = LocalDate.of(2025, 1, 1); day.getYear() == 2025; day = day.plusDays(1)) {
                boolean closing = day.getDayOfMonth() == day.lengthOfMonth();
                if (!closing && (day.getDayOfYear() - 1) % DAYS_APART != 0) {
                    continue;
                }
                if (day.getDayOfYear() > 90 * (changes + 1) && changes < 3) {
                    changeSchema();
                }
                int id = random.nextInt(20);
                buyers.put(
                        id,
                        new Buyer(
                                id,
                                random.nextBoolean() ? "North" : "South",
                                random.nextBoolean() ? "basic" : "gold",
                                day));
                versions++;
                exportBuyers();
                String items = trade(day);
                ImmutableOptions options = Options.defaults()
                        .withCreate(true)
                        .withNow(day.atTime(23, 0).toInstant(ZoneOffset.UTC));
                if (day.getDayOfYear() % 40 == 21) {
                    // A night that keeps going loads the bad file, so its correction has to name it.
                    write("order_items/" + day + ".csv", items + day + "/1,BROKEN,0\n");
                    Options night = options.withKeepGoing(failed++ % 2 == 0);
                    assertThat(catchThrowableOfType(EdkException.class, () -> edk.deploy(template, project(), night))
                                    .code())
                            .isEqualTo(Code.CHECK_FAILED);
                    options = night.keepGoing() ? options.withDiscard("Source.Items:" + day + ".csv") : options;
                }
                write("order_items/" + day + ".csv", items);
                edk.deploy(template, project(), options);
                if (closing) {
                    closes.put("close-" + day, List.copyOf(sold));
                    edk.tag("close-" + day, edk.history().get(0).number());
                }
                for (String landing : random.nextInt(4) == 0 ? LANDING : List.<String>of()) {
                    FileUtils.cleanDirectory(
                            project().resolve("data/" + landing).toFile());
                }
            }
            assertThat(List.of(changes, edk.failedRuns().size(), edk.tags().size()))
                    .containsExactly(3, 9, 12);
            closes.forEach((tag, lines) -> {
                try (Snapshot close = edk.snapshot(edk.tags().get(tag))) {
                    assertMarts(close, lines);
                }
            });
            try (Snapshot last = edk.snapshot()) {
                assertMarts(last, sold);
                assertThat(query(last, "SELECT count(*), count(*) - count(validTo) FROM Members"))
                        .containsExactly(versions + "," + buyers.size());
            }
            assertThat(edk.history())
                    .hasSize(10
                            + (int) closes.keySet().stream()
                                    .filter(tag -> edk.tags().get(tag)
                                            <= edk.history().get(0).number() - 10)
                                    .count());
            assertThat(edk.verify()).isPositive();
        }
    }
}
