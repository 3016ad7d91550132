package dev.edk.tests.workspace;

import static dev.edk.tests.Sandbox.options;
import static dev.edk.tests.Sandbox.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.CommitInfo;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.graph.Provenance;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a commit records of its template, and the deploys that this stops. */
class ProvenanceTest extends Sandboxed {
    static class First implements TemplateDefinition {
        @Override
        public Template define(Variables vars) {
            return Template.of(new SourceBuilder("Top")
                    .value(
                            Types.INTEGER,
                            vars.integer("top", 1)
                                    + vars.string("db_password", "").length()));
        }
    }

    static final class Second extends First {}

    private void deploy(Provenance provenance) {
        box.edk.deploy(
                Template.define(new First(), provenance.variables()),
                box.root,
                options().withProvenance(provenance));
    }

    private static Provenance top(String value) {
        return Template.define(new First(), Map.of("top", value)).provenance();
    }

    @Test
    void anotherClassIsRefusedUnlessItIsMeant() {
        box.edk.deploy(Template.define(new First(), Map.of("top", "2")), box.root);
        box.edk.set("Writeable.Top", Types.INTEGER, 5L, options());
        assertThat(box.edk.history())
                .extracting(CommitInfo::provenance)
                .containsOnly(new Provenance(
                        Optional.of(First.class.getName()), Map.of("top", "2"), Optional.empty(), Optional.empty()));

        Template second = Template.define(new Second(), Map.of());
        assertThat(problem(() -> box.edk.deploy(second, box.root)).help()).contains("--change-template");
        assertThat(problem(() -> box.edk.plan(second, box.root, options())).code())
                .isEqualTo(Code.OTHER_TEMPLATE);
        assertThat(box.edk.history()).hasSize(2);
        box.edk.deploy(second, box.root, options().withChangeTemplate(true));
        box.edk.deploy(Template.define(vars -> new First().define(vars), Map.of()), box.root);
        assertThat(box.edk.history().get(0).provenance().templateClass()).isEmpty();
    }

    @Test
    void aChannelMayChangeItsValuesOrItsPlaceButNotBoth() {
        deploy(top("1"));
        deploy(top("2").withChannel("prod"));
        deploy(top("3").withChannel("prod"));
        deploy(top("3").withChannel("moved/prod"));
        assertThat(problem(() -> deploy(top("4").withChannel("dev"))).code()).isEqualTo(Code.OTHER_CHANNEL);
        assertThat(problem(() -> deploy(top("3"))).message())
                .endsWith("with the channel \"moved/prod\", and this deploy has none.");
        box.edk.deploy(
                Template.define(new First(), Map.of()), box.root, options().withChangeChannel(true));
        assertThat(box.get("Writeable.Top")).isEqualTo("1");
    }

    @Test
    void aRevisionAloneMakesACommitOnlyIfTheLastWasDirty() {
        Stream.of("a-dirty", "b", "c", "c-dirty").forEach(revision -> deploy(top("1").withRevision(revision)));
        assertThat(box.edk.history())
                .extracting(commit -> commit.provenance().revision().orElseThrow())
                .containsExactly("b", "a-dirty");
    }

    @Test
    @Tag("disk")
    void aSecretIsNeverRecorded() throws IOException {
        box.edk.deploy(Template.define(new First(), Map.of("db_password", "hunter2")), box.root);
        try (Stream<Path> files = Files.walk(box.folder())) {
            assertThat(files.filter(file -> file.toString().endsWith(".json")))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content().doesNotContain("hunter2"));
        }
        Function<Map<String, String>, Map<String, String>> recorded =
                given -> new Provenance(Optional.empty(), given, Optional.empty(), Optional.empty()).variables();
        assertThat(recorded.apply(Map.of(
                                "apiKey",
                                "1",
                                "API_KEY",
                                "2",
                                "hash.salt",
                                "3",
                                "authToken",
                                "4",
                                "url",
                                "https://me:pw@host/",
                                "blob",
                                "https://host/x?sig=5"))
                        .values())
                .containsOnly(Provenance.HIDDEN);
        Map<String, String> plain =
                Map.of("keywords", "a", "passengers", "2", "author", "me@example.com", "monkey", "https://host/a@b");
        assertThat(recorded.apply(plain)).isEqualTo(plain);
    }
}
