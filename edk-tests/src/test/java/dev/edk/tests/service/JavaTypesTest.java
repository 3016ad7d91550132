package dev.edk.tests.service;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.*;
import dev.edk.deploy.Batch;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.dsl.DateExpr;
import dev.edk.dsl.DateTimeExpr;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.DecimalExpr;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SchemaOf;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.time.*;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.*;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The types that programs have, there and back, and as a pipeline and a file see them. */
class JavaTypesTest extends Sandboxed {
    record Room(short number, float area) {}

    @Schema
    record Visit(
            UUID id,
            LocalDateTime at,
            LocalTime opens,
            OffsetDateTime seen,
            YearMonth month,
            Duration length,
            Optional<String> note,
            Optional<Room> room,
            List<Optional<Long>> codes) {}

    /** Stand for types of a library. */
    public static class Entity {
        private long id;

        public long getId() {
            return id;
        }

        public void setId(long id) {
            this.id = id;
        }
    }

    public static class Invoice extends Entity {
        private boolean paid;
        private String note;
        private Money total;

        public boolean isPaid() {
            return paid;
        }

        public void setPaid(boolean paid) {
            this.paid = paid;
        }

        public String getNote() {
            return note;
        }

        public void setNote(String note) {
            this.note = note;
        }

        public Money getTotal() {
            return total;
        }

        public void setTotal(Money total) {
            this.total = total;
        }

        public boolean isOpen() {
            return !paid;
        }
    }

    record Money(BigDecimal amount) {}

    @SchemaOf(value = Invoice.class, nullable = "note", decimal = @Decimal(precision = 9, scale = 2))
    interface Schemas {}

    private static final Visit FULL = new Visit(
            new UUID(-1, 2),
            LocalDateTime.of(2024, 3, 31, 2, 30),
            LocalTime.of(9, 30),
            OffsetDateTime.parse("2024-03-01T08:00Z"),
            YearMonth.of(2024, 2),
            Duration.ofSeconds(-90, 1),
            Optional.of(""),
            Optional.of(new Room((short) -7, 7.038531e-26f)),
            List.of(Optional.of(1L), Optional.empty()));
    private static final Visit SPARSE = new Visit(
            new UUID(0, 0),
            LocalDateTime.of(1, 1, 1, 0, 0),
            LocalTime.MAX,
            OffsetDateTime.parse("2024-03-01T08:00Z"),
            YearMonth.of(9999, 12),
            Duration.ofSeconds(Long.MAX_VALUE),
            Optional.empty(),
            Optional.empty(),
            List.of());

    @Test
    void eachComesBackAsItWasAndIsAKey() {
        box.deploy(new SourceBuilder("Visits")
                .feed(VisitFields.TYPE)
                .keyBy(f -> Row.of(new TreeMap<>(Map.of("id", f.id, "length", f.length, "month", f.month)))));
        box.edk.write(Batch.of().append("Writeable.Visits", VisitFields.TYPE, List.of(SPARSE, FULL)));
        try (Snapshot now = box.edk.snapshot()) {
            assertThat(now.read("Writeable.Visits", VisitFields.TYPE)).containsExactly(SPARSE, FULL);
            assertThat(now.get("Writeable.Visits", VisitFields.TYPE, List.of(FULL.id(), FULL.length(), FULL.month())))
                    .contains(FULL);
        }
    }

    @Test
    void aPipelineSeesPlainTypes() {
        Visit visit = new Visit(
                FULL.id(),
                FULL.at(),
                FULL.opens(),
                OffsetDateTime.parse("2024-03-01T09:00+01:00"),
                FULL.month(),
                Duration.ofMinutes(90),
                Optional.empty(),
                Optional.of(new Room((short) 1, 0.1f)),
                List.of());
        box.deploy(
                from("Out", source("Visits", VisitFields.TYPE, List.of(visit))).select(f -> new Row() {
                    IntegerExpr hour = f.at.hour();
                    StringExpr opens = f.opens;
                    DateTimeExpr seen = f.seen;
                    DateExpr month = f.month;
                    DecimalExpr length = f.length;
                    FloatExpr area = f.room.area;
                }));
        assertThat(box.rows("Out"))
                .containsExactly("2,09:30:00,2024-03-01T08:00:00.000Z,2024-02-01,5400.000000000,0.1");
    }

    @Test
    void aValueThatItsJavaTypeCannotHoldIsRefused() {
        box.deploy(
                new SourceBuilder("N").value(40_000),
                new SourceBuilder("X").value(1e300),
                new SourceBuilder("S").value("1-1-1-1-1"),
                new SourceBuilder("D").value(LocalDate.of(2024, 2, 2)));
        try (Snapshot now = box.edk.snapshot()) {
            Map.of("N", Types.SHORT, "X", Types.SINGLE, "S", Types.UUID, "D", Types.YEAR_MONTH)
                    .forEach((name, type) -> assertThat(problem(() ->
                                            now.read("Writeable." + name, type).forEach(Objects::requireNonNull))
                                    .code())
                            .isEqualTo(Code.TYPE_MISMATCH));
        }
    }

    @Test
    void aLocalTimeIsRefusedWhereAZoneWouldShiftIt() {
        Template template = Template.of(from(
                "Out",
                new SourceBuilder("Visits")
                        .feed(VisitFields.TYPE)
                        .keyBy(f -> f.id)
                        .outputStream()));
        assertThat(problem(() -> template.inZone(ZoneId.of("Europe/Paris"))).message())
                .contains("Writeable.Visits", "LocalDateTime");
    }

    @Test
    void aBeanOfALibraryGetsASchema() {
        Invoice invoice = new Invoice();
        invoice.setId(7);
        invoice.setPaid(true);
        invoice.setTotal(new Money(new BigDecimal("1.50")));
        box.deploy(from("Paid", source("Invoices", InvoiceFields.TYPE, List.of(invoice, invoice)))
                .filter(f -> f.paid.and(f.total.amount.greaterThan(1))));
        assertThat(InvoiceFields.TYPE.type().names()).containsExactly("id", "paid", "note", "total");
        try (Snapshot now = box.edk.snapshot()) {
            assertThat(now.get("Pipeline.Paid", InvoiceFields.TYPE, 1).orElseThrow())
                    .usingRecursiveComparison()
                    .isEqualTo(invoice);
        }
    }
}
