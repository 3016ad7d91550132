package dev.edk.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.internal.workspace.disk.Disk;
import dev.edk.internal.workspace.disk.DiskWorkspace;
import dev.edk.tests.Sandboxed;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Custom code sees what it saw in {@code define}, or is refused. */
class StoredCodeTest extends Sandboxed {
    private static final String TEMPLATE = """
            import dev.edk.dsl.*;
            import java.util.*;
            import java.util.function.*;
            public class T implements TemplateDefinition {
                @Schema record R(String c) {}
                %s
                record Region() implements Bucketer<StringExpr, String, StringExpr, String> {
                    public DataType<StringExpr, String> input() { return Types.STRING; }
                    public DataType<StringExpr, String> output() { return Types.STRING; }
                    public List<String> keys(String c) { return List.of(%s); }
                }
                public Template define(Variables vars) {
                    %s
                    var counts = new PipelineBuilder("P")
                            .from(new SourceBuilder("S").value(RFields.TYPE, List.of(new R("DE"))).outputStream())
                            .aggregate(r -> Groupers.Buckets(new Region(), r.c), r -> new Row() { IntegerExpr n = Aggregations.Count(); });
                    %s
                    return Template.of(counts);
                }
            }""";

    private Shell.Done deploy(String members, String key, String before, String after) {
        Path project = box.write("project/T.java", TEMPLATE.formatted(members, key, before, after))
                .getParent();
        return new Shell(box.root).run("template", "deploy", project, "-ycw", "w");
    }

    private String result() {
        return new Shell(box.root).ok("stream", "get", "Pipeline.P", "-w", "w", "--format", "csv");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            static final Map<String, String> STATE = new HashMap<>();       | STATE.getOrDefault(c, "") | STATE.put("DE", "europe");
            static final String[] STATE = {""}; static String first() { return STATE[0]; } | first()    | STATE[0] = "europe";
            static class Box { String text = ""; } interface Has { Box STATE = new Box(); } | Has.STATE.text | Has.STATE.text = "europe";
            static final StringBuilder STATE = new StringBuilder(); static final Supplier<String> GET = () -> "" + STATE; | GET.get() | STATE.append("europe");
            static final long STATE = System.nanoTime();                    | "at " + STATE             | ;
            """)
    void staticStateThatWouldBeLostIsRefusedByName(String members, String key, String change) {
        Shell.Done done = deploy(members, key, change, "");
        assertThat(done.err()).contains("INVALID_CUSTOM_CODE", "Region reads the static field", ".STATE", "T.java:16");
        assertThat(done.code()).isNotZero();
    }

    @Test
    void staticStateThatIsFilledAfterThePipelineIsBuiltIsRefused() {
        assertThat(deploy(
                                "static final List<String> STATE = new ArrayList<>();",
                                "\"\" + STATE",
                                "",
                                "STATE.add(\"a\");")
                        .err())
                .contains("T.STATE");
    }

    @Test
    void constantsAndStateThatTheCodeNeverReadsAreAllowed() {
        String members = """
                enum Zone { EUROPE, OTHER }
                static final Map<Zone, List<String>> ZONES = new HashMap<>();
                static { ZONES.put(Zone.EUROPE, List.of("DE")); ZONES.put(Zone.OTHER, List.of()); }
                static final java.util.regex.Pattern CODE = java.util.regex.Pattern.compile("[A-Z]+");
                static final UnaryOperator<String> LOWER = text -> text.toLowerCase(Locale.ROOT);
                static final Comparator<String> ORDER = Comparator.comparing(String::length);
                static final Object LOCK = new Object();
                static final List<String> UNREAD = new ArrayList<>();
                static String zone(String c) {
                    synchronized (LOCK) {
                        boolean known = CODE.matcher(c).matches() && ORDER.compare(c, "..") == 0 && ZONES.get(Zone.EUROPE).contains(c);
                        return LOWER.apply(switch (known ? Zone.EUROPE : Zone.OTHER) { case EUROPE -> "Europe"; case OTHER -> "Other"; });
                    }
                }""";
        Shell.Done done = deploy(members, "zone(c)", "UNREAD.add(zone(\"DE\"));", "");
        assertThat(done.code()).as(done.err()).isZero();
        assertThat(result()).endsWith("europe,1\n");
    }

    @Test
    void movingTheCodeRebuildsNothingAndChangingItDoes() {
        deploy("", "c + 1", "", "");
        String before = fingerprint();
        deploy("\n\n// A remark.\n", "\nc + 1", "", "");
        assertThat(fingerprint()).isEqualTo(before);
        deploy("", "c + 2", "", "");
        assertThat(result()).endsWith("DE2,1\n");
    }

    private String fingerprint() {
        return new DiskWorkspace(box.root.resolve("home/workspaces/w"), Disk.REAL)
                .head().stream("Pipeline.P").identity().fingerprint();
    }
}
