package billing;

import static org.assertj.core.api.Assertions.assertThat;

import billing.Billing.Bill;
import billing.Billing.Plan;
import billing.Billing.Use;
import dev.edk.deploy.*;
import dev.edk.dsl.Template;
import dev.edk.testkit.TemplateTester;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceTest {
    private static String call(Service service, String method, String path, String body)
            throws IOException, InterruptedException {
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://localhost:" + service.port() + path))
                                .method(method, HttpRequest.BodyPublishers.ofString(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body().strip();
    }

    @Test
    void countsEachBatchOnceAlsoAfterARestart(@TempDir Path folder) throws IOException, InterruptedException {
        try (Service service = new Service(folder, 0)) {
            call(service, "POST", "/plans", "acme,2");
            assertThat(call(service, "POST", "/uses/meter/1", "acme,10")).isEqualTo("200 stored");
            assertThat(call(service, "POST", "/uses/meter/2", "acme,1\nacme,-4"))
                    .startsWith("422")
                    .contains("cannot be negative");
            assertThat(call(service, "POST", "/uses/meter/2", "acme")).startsWith("400");
        }
        try (Service service = new Service(folder, 0)) {
            assertThat(call(service, "GET", "/uses/meter", "")).isEqualTo("200 1");
            call(service, "POST", "/uses/meter/1", "acme,10");
            assertThat(call(service, "GET", "/bills/acme", "")).isEqualTo("200 20 cents");
            assertThat(call(service, "GET", "/bills/other", "")).startsWith("404");
        }
    }

    @Test
    void theTestKitFillsFeeds(@TempDir Path folder) {
        TemplateTester.of(new Billing())
                .source("Plans", PlanFields.TYPE, List.of(new Plan("globex", 3), new Plan("acme", 2)))
                .source("Uses", UseFields.TYPE, List.of(new Use("acme", 10), new Use("acme", 5)))
                .in(folder)
                .assertRows("Bills", BillFields.TYPE, List.of(new Bill("acme", 15, 30)));
    }

    @Test
    void aTrialShowsWhatANewPriceWouldChange() {
        try (Edk edk = Edk.temporary()) {
            edk.deploy(Template.define(new Billing(), Map.of()), Path.of("."));
            edk.write(Batch.from("meter", 17)
                    .upsert("Writeable.Plans", PlanFields.TYPE, List.of(new Plan("acme", 2)))
                    .append("Writeable.Uses", UseFields.TYPE, List.of(new Use("acme", 10))));
            try (Snapshot now = edk.snapshot();
                    QueryResult large = now.query("FROM Bills WHERE cents > ?", List.of(5))) {
                assertThat(large.read(BillFields.TYPE)).containsExactly(new Bill("acme", 10, 20));
            }
            try (Edk trial = edk.trial();
                    Snapshot before = trial.snapshot()) {
                trial.write(Batch.of().upsert("Writeable.Plans", PlanFields.TYPE, List.of(new Plan("acme", 3))));
                try (Snapshot after = trial.snapshot()) {
                    List<RowChange<Bill>> changes = after.changes("Pipeline.Bills", BillFields.TYPE, before)
                            .toList();
                    assertThat(changes)
                            .flatMap(change -> List.of(
                                    change.before().orElseThrow().cents(),
                                    change.after().orElseThrow().cents()))
                            .containsExactly(20L, 30L);
                }
            }
        }
    }
}
