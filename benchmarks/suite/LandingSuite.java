package suite;

import dev.edk.codegen.TemplateLoader;
import dev.edk.deploy.Edk;
import dev.edk.dsl.Template;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** A landing folder's deploy after many files were archived, beside one after few. */
record LandingSuite(Bench bench) {
    private static final int ROWS_A_FILE = 2000;
    private static final int FEW = 10;
    private static final int MANY = Integer.parseInt(Bench.setting("ARCHIVED", "3650"));
    private static final String TEMPLATE = """
            import static dev.edk.dsl.Aggregations.*;

            import dev.edk.dsl.*;

            public class Landing implements TemplateDefinition {
                @Schema record Sale(long file, long shop, long cents) {}

                public Template define(Variables vars) {
                    var sales = new SourceBuilder("Sales").files(SaleFields.TYPE, "in", "*.csv").keepRemoved();
                    return Template.of(new PipelineBuilder("Totals")
                            .from(sales.outputStream())
                            .aggregate(f -> f.shop, f -> new Row() { IntegerExpr cents = Sum(f.cents); }));
                }
            }
            """;

    /** A project and its workspace, which share a name. */
    private final class Folder {
        private final String name;
        private final Path project;
        private long files;

        /** Loads and archives the files ten at a time, through the library, which spares each deploy the start of a process. */
        Folder(int archived) throws IOException {
            name = "landing-" + archived;
            project = bench.folder().resolve(name);
            bench.remove(name);
            FileUtils.deleteDirectory(project.toFile());
            Files.createDirectories(project.resolve("in"));
            Files.writeString(project.resolve("Landing.java"), TEMPLATE);
            Path home = bench.folder().resolve("home");
            Template template = new TemplateLoader(home.resolve("cache"))
                    .load(project, Optional.empty(), Map.of())
                    .template();
            try (Edk edk = Edk.open(home.resolve("workspaces/" + name))) {
                while (files < archived) {
                    for (int i = 0; i < FEW; i++) {
                        add();
                    }
                    edk.deploy(template, project);
                    archive();
                }
            }
        }

        private void add() throws IOException {
            StringBuilder text = new StringBuilder("file,shop,cents\n");
            for (int row = 0; row < ROWS_A_FILE; row++) {
                text.append(files + "," + row % 100 + "," + row + "\n");
            }
            Files.writeString(project.resolve("in/" + files++ + ".csv"), text);
        }

        private void archive() throws IOException {
            FileUtils.cleanDirectory(project.resolve("in").toFile());
        }

        double deploy() throws IOException {
            return bench.edk("template", "deploy", project.toString(), "-yw", name, "--json");
        }

        double night() throws IOException {
            archive();
            add();
            return deploy();
        }

        void check() throws IOException {
            bench.edk("query", "SELECT sum(cents) AS n FROM Totals", "-w", name, "--format", "csv");
            if (!bench.output().lines().toList().contains(Long.toString(files * ROWS_A_FILE * (ROWS_A_FILE - 1) / 2))) {
                throw new IllegalStateException(name + " has another total than its files: " + bench.output());
            }
        }
    }

    void run() throws IOException, SQLException {
        Folder many = new Folder(MANY);
        Folder few = new Folder(FEW);
        var nights = bench.medians(many::night, few::night);
        Bench.report("A new file after " + MANY + " were archived, beside " + FEW, nights.get(0), nights.get(1));
        var idle = bench.medians(many::deploy, few::deploy);
        Bench.report("No new file then", idle.get(0), idle.get(1));
        many.check();
        few.check();
    }
}
