package dev.edk.cli.report;

import dev.edk.internal.text.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The steps that dropped rows on the way to a stream. Each step's rows are written once, in its own stream, and the script copies them. */
record DroppedRowsList(Contents contents, String stream, Html html) {
    /** Those that have dropped rows, among this stream and all streams that it is computed from. */
    List<String> dropping() {
        Set<String> before = new HashSet<>();
        for (Deque<String> next = new ArrayDeque<>(List.of(stream)); !next.isEmpty(); ) {
            String name = next.remove();
            if (before.add(name)) {
                next.addAll(contents.subject(name).reads());
            }
        }
        return contents.subjects().stream()
                .map(Subject::name)
                .filter(name -> before.contains(name) && !contents.drops(name).isEmpty())
                .toList();
    }

    void write() {
        List<String> dropping = dropping();
        if (!dropping.isEmpty()) {
            html.raw("<h3>Left out on the way</h3><ul class=drops>");
            dropping.forEach(name -> contents.drops(name).forEach(this::write));
            html.raw("</ul>");
        }
    }

    private void write(DroppingStep drop) {
        boolean own = drop.stream().equals(stream);
        String anchor =
                Anchors.of(drop.stream()) + ":" + contents.drops(drop.stream()).indexOf(drop);
        html.add("<li><p><b>$0</b> in ", Text.count(drop.rows(), "row"));
        (own ? html.raw("this stream") : html.link(Anchors.of(drop.stream()), drop.stream()))
                .add(
                        contents.showsFormulas(drop.stream()) ? ", by the step that $0$1</p>" : ".</p>",
                        Character.toLowerCase(drop.step().sentence().charAt(0)),
                        drop.step().sentence().substring(1));
        drop.first().ifPresent(first -> {
            html.add(
                    "<details $0='$1'><summary>$2</summary>",
                    own ? "id" : "data-copy",
                    anchor,
                    drop.rows() > first.rows().size()
                            ? "Show " + first.rows().size() + " of them"
                            : drop.rows() == 1 ? "Show it" : "Show them");
            if (own) {
                first.open(html, new Subtotals(contents.reader().type(stream), Optional.empty()));
                RowTable.close(html);
            } else {
                html.link(anchor, "They are listed in " + drop.stream());
            }
            html.raw("</details>");
        });
    }
}
