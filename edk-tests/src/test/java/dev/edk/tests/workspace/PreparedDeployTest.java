package dev.edk.tests.workspace;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.PreparedDeploy;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The plan that was approved is the one that is applied. */
class PreparedDeployTest extends Sandboxed {
    @Schema
    record Approved(long n) {}

    private final Template template = Template.of(
            new SinkBuilder("Out")
                    .file("out.csv")
                    .from(new SourceBuilder("Tickets")
                            .file(ApprovedFields.TYPE, "in.csv")
                            .outputStream()),
            new SourceBuilder("Spare").value(1L));

    private String refusalAfter(Runnable meanwhile) {
        try (PreparedDeploy prepared =
                box.edk.prepare(template, box.root, options().withOverwrite(true))) {
            meanwhile.run();
            Diagnostic refusal = problem(prepared::apply);
            assertThat(refusal.code()).isEqualTo(Code.PLAN_OUTDATED);
            return refusal.message();
        }
    }

    @Test
    void itIsRefusedOnceItsFactsHaveChanged() {
        box.write("in.csv", "n\n1\n");
        box.edk.deploy(template, box.root);
        assertThat(refusalAfter(() -> box.write("in.csv", "n\n2\n"))).contains("Source.Tickets");
        assertThat(refusalAfter(() -> box.edk.set("Writeable.Spare", Types.INTEGER, 2L, options())))
                .contains("another command");
        assertThat(refusalAfter(() -> box.write("out.csv", "mine"))).contains("out.csv");
        assertThat(box.rows("Source.Tickets")).containsExactly("1");
        assertThat(box.root.resolve("out.csv")).hasContent("mine");
    }

    @Test
    void aFileThatIsSavedAgainAsItWasChangesNoFact() {
        box.write("in.csv", "n\n1\n");
        try (PreparedDeploy prepared = box.edk.prepare(template, box.root, options())) {
            assertThat(box.root.resolve("workspace")).doesNotExist();
            box.write("in.csv", "n\n1\n");
            assertThat(prepared.apply().published())
                    .isEqualTo(prepared.report().published())
                    .hasSize(1);
        }
        assertThat(box.root.resolve("out.csv")).hasContent("n\n1\n");
    }

    @Test
    void aQueryRunsOnceAndItsApprovedRowsAreDeployed() throws SQLException {
        String url = "jdbc:h2:mem:" + UUID.randomUUID();
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE tickets AS SELECT 7 AS n");
            Template queried = Template.of(
                    new SourceBuilder("Rows").query(ApprovedFields.TYPE, Jdbc.at(url), "SELECT n FROM tickets"));
            try (PreparedDeploy prepared = box.edk.prepare(queried, box.root, options())) {
                statement.execute("DROP TABLE tickets");
                prepared.apply();
            }
        }
        assertThat(box.rows("Source.Rows")).containsExactly("7");
    }
}
