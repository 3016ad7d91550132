package dev.edk.tests.tables;

import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.tables.Orders.*;
import static dev.edk.tests.tables.OtherWriter.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources and sinks through a REST catalog. */
class IcebergCatalogTest extends Sandboxed {
    private static final TableIdentifier ORDERS = TableIdentifier.of("sales", "orders");

    private CatalogServer server;
    private IcebergCatalog catalog;

    @BeforeEach
    void startCatalog() throws IOException {
        server = new CatalogServer(box.root.resolve("warehouse"));
        server.catalog.createNamespace(Namespace.of("sales"));
        String uri = server.uri();
        var catalog = IcebergCatalog.at(uri).warehouse("main").tokenFrom("LAKE_TOKEN");
        this.catalog = catalog;
        box = new Sandbox(
                box.root,
                settings(ENGINE)
                        .withEnvironment(Map.of(
                                "LAKE_TOKEN",
                                CatalogServer.TOKEN,
                                "STALE",
                                "stale-token",
                                "CLIENT",
                                "edk:" + CatalogServer.CLIENT_SECRET)::get));
    }

    @AfterEach
    void stopCatalog() {
        server.close();
    }

    private static TableSource<PurchaseFields> orders(IcebergCatalog catalog) {
        return new SourceBuilder("S").iceberg(PurchaseFields.TYPE, catalog, "sales.orders");
    }

    private SinkPart sink(long... ids) {
        return new SinkBuilder("Out").iceberg(catalog, "sales.orders").from(given(ids));
    }

    private OtherWriter created() {
        return new OtherWriter(server.catalog.createTable(ORDERS, OtherWriter.ORDERS, PartitionSpec.unpartitioned()));
    }

    private OtherWriter other() {
        return new OtherWriter(server.catalog.loadTable(ORDERS));
    }

    @Test
    @Tag("engine")
    void aCommitOutlastsItsCatalogAndHoldsNoSecret() throws IOException {
        OtherWriter other = created();
        other.delete(List.of(other.positions(Map.of(other.append(row(1, 10L, "a"), row(2, 20L, "b")), List.of(0L)))));
        box.deploy(all(orders(catalog)));
        assertThat(box.rows("All")).containsExactly("2,20,b");

        server.down = true;
        Diagnostic lost = box.failure(all(orders(catalog.property("rest.client.max-retries", "1"))));
        assertThat(lost.code()).isEqualTo(Code.CATALOG_FAILURE);
        assertThat(lost.message()).contains(server.uri(), "cannot be reached", "sales.orders");
        assertThat(box.rows("Source.S")).containsExactly("2,20,b");
        for (String name : names(box.root.resolve("workspace"))) {
            assertThat(Files.readString(box.root.resolve("workspace").resolve(name), ISO_8859_1))
                    .doesNotContain(CatalogServer.TOKEN);
        }
    }

    @Test
    void aClientLogsInWithItsCredential() {
        created().append(row(1, 10L, "a"));
        box.deploy(
                orders(IcebergCatalog.at(server.uri()).credentialFrom("CLIENT").property("scope", "catalog")));
        assertThat(box.rows("Source.S")).containsExactly("1,10,a");
    }

    @Test
    void refusalsNameThePlaceAndTheFix() {
        assertThat(box.failure(orders(catalog)).message()).contains(server.uri() + " has no table \"sales.orders\"");
        assertThat(box.failure(orders(IcebergCatalog.at(server.uri()))).help()).contains(".tokenFrom(");
        assertThat(box.failure(orders(catalog.tokenFrom("UNSET"))).code()).isEqualTo(Code.MISSING_VARIABLE);
        Diagnostic denied = box.failure(orders(catalog.tokenFrom("STALE")));
        assertThat(denied.message()).contains("denies access").doesNotContain("stale-token");
        assertThat(denied.help()).contains("STALE");
        assertThat(box.failure(new SinkBuilder("Out")
                                .iceberg(catalog, "sails.orders")
                                .from(given(1)))
                        .message())
                .contains("no namespace \"sails\"");

        assertThat(problem(() -> IcebergCatalog.at("http://me:hidden@127.0.0.1"))
                        .render("error"))
                .contains("no user")
                .doesNotContain("hidden");
        assertThat(problem(() -> catalog.property("token", "hidden")).help()).contains(".tokenFrom(");
        assertThat(problem(() -> catalog.tokenFrom("hidden")).message()).contains("environment variable");
        assertThat(box.failure(new SourceBuilder("S").iceberg(PurchaseFields.TYPE, catalog, "orders"))
                        .help())
                .contains("namespace");
    }

    @Test
    void aSinkCreatesAndReplacesItsTable() {
        box.deploy(sink(1, 2));
        assertThat(other().read()).containsExactly("1,10,odd", "2,20,even");
        assertThat(box.deploy(sink(1, 2)).published()).isEmpty();
        box.deploy(sink(3, 4).partitionBy("region"));
        box.deploy(sink(5, 6).partitionBy("region"));
        assertThat(other().read()).containsExactlyInAnyOrder("5,50,odd", "6,60,even");
        assertThat(other().table().snapshots()).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRacingWritersRowsStand(boolean newPartitions) {
        box.deploy(sink(1));
        server.commits = commit -> {
            other().append(row(9L, 90L, "theirs"));
            return commit.get();
        };
        List<Diagnostic> errors =
                problems(() -> box.deployHard(newPartitions ? sink(2).partitionBy("region") : sink(2)));

        assertThat(errors).map(Diagnostic::code).containsExactly(Code.NOT_PUBLISHED, Code.FILE_EXISTS);
        assertThat(other().read()).containsExactlyInAnyOrder("1,10,odd", "9,90,theirs");
        assertThat(names(box.root.resolve("warehouse/sales/orders/data")))
                .filteredOn(name -> name.endsWith(".parquet"))
                .hasSize(2);
        assertThat(box.failure(sink(2)).help()).contains("--overwrite");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCommitWithoutAnAnswerKeepsItsFilesAndIsMadeGood(boolean taken) {
        box.deploy(sink(1));
        server.commits = commit -> {
            throw new IllegalStateException(
                    taken ? "lost " + commit.get().getClass().getSimpleName() : "lost");
        };
        SinkPart next = sink(2).partitionBy("region");
        assertThat(problems(() -> box.deployHard(next)).get(1).message()).contains("did not say whether");
        assertThat(other().read()).containsExactly(taken ? "2,20,even" : "1,10,odd");

        server.commits = Supplier::get;
        box.deploy(next);
        assertThat(other().read()).containsExactly("2,20,even");
    }

    /** The client tries again, and is told of a conflict with its own commit. */
    @ParameterizedTest
    @ValueSource(strings = {"creates", "replaces rows", "replaces partitions"})
    void aCommitThatLosesToItselfStands(String change) {
        if (!change.equals("creates")) {
            box.deploy(sink(1));
        }
        AtomicInteger requests = new AtomicInteger();
        server.commits = commit -> {
            requests.incrementAndGet();
            var unused = commit.get();
            throw new ServiceUnavailableException("Busy");
        };
        SinkPart next = change.equals("replaces partitions") ? sink(2).partitionBy("region") : sink(2);
        box.deploy(next);

        assertThat(requests).hasValue(2);
        assertThat(other().read()).containsExactly("2,20,even");
        assertThat(box.deploy(next).published()).isEmpty();
    }

    @Test
    void codegenReadsATableByItsFolderAndNamesACatalogThatRefuses() {
        created();
        Shell shell = new Shell(box.root);
        assertThat(shell.ok("codegen", box.root.resolve("warehouse/sales/orders"))
                        .replaceAll("\\s+", " "))
                .contains("record Orders(", "long id, Long n, @Nullable String region");
        shell.fails(5, "denies access to sales.orders", "codegen", "sales.orders", "--catalog", server.uri());
        assertThat(shell.ok(
                        "codegen",
                        "sales.orders",
                        "--catalog",
                        server.uri(),
                        "--catalog-property",
                        "header.X-Dummy=open"))
                .contains("record Orders(");
    }
}
