package service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.*;
import dev.edk.dsl.*;
import dev.edk.engine.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;

/** The library on Spring Boot's own pool of connections, measured by Micrometer. */
class SpringBootTest {
    @Schema
    record Price(String product, long cents) {}

    @Configuration
    @EnableAutoConfiguration
    static class Application {
        @Bean
        Edk edk(DataSource source, @Value("${edk.folder}") Path folder) {
            var prices = new SourceBuilder("Prices").feed(PriceFields.TYPE).keyBy(f -> f.product);
            var table =
                    new SinkBuilder("Table").table(Jdbc.named("app"), "prices").from(prices.outputStream());
            Edk edk = Edk.open(folder, Settings.defaults().withDataSource("app", source));
            edk.deploy(Template.of(table), Path.of("."));
            return edk;
        }
    }

    static void write(Edk edk, Batch batch, MeterRegistry meters) {
        Report report = meters.timer("edk.write").record(() -> edk.write(batch));
        for (Report.Change change : report.streams()) {
            meters.timer(
                            "edk.stream",
                            "name",
                            change.name(),
                            "action",
                            change.action().label())
                    .record(Duration.ofMillis(change.millis()));
        }
    }

    @Test
    void publishesThroughThePool(@TempDir Path folder) {
        try (var context = SpringApplication.run(
                Application.class,
                "--edk.folder=" + folder.toUri(),
                "--spring.main.banner-mode=off",
                "--spring.datasource.hikari.maximum-pool-size=1")) {
            MeterRegistry meters = new SimpleMeterRegistry();
            for (long cents : new long[] {250, 300}) {
                write(
                        context.getBean(Edk.class),
                        Batch.of().upsert("Writeable.Prices", PriceFields.TYPE, List.of(new Price("tea", cents))),
                        meters);
            }
            assertThat(context.getBean(JdbcTemplate.class).queryForList("SELECT \"cents\" FROM \"prices\"", Long.class))
                    .containsExactly(300L);
            assertThat(meters.timer("edk.stream", "name", "Writeable.Prices", "action", "merged")
                            .count())
                    .isEqualTo(2);
        }
    }
}
