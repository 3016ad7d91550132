package dev.edk.internal.source;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Message;
import dev.edk.internal.format.FileColumns;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Tells of the optional columns that the files of a source lack, so that a misspelt one does not pass for a column of nulls. */
public final class AbsentColumns {
    /** The detail of a message about a column that no file has had yet. */
    private static final String UNSEEN = "unseen";

    private final Map<String, List<String>> lacking = new HashMap<>();
    private long files;

    /** Counts a file that has rows, given the notes on it. It gives back those that are not summed up here. */
    public List<Diagnostic> add(String shown, List<Diagnostic> notes) {
        files++;
        for (Diagnostic note : notes) {
            Optional.ofNullable(note.details().get(FileColumns.ABSENT))
                    .ifPresent(column -> lacking.computeIfAbsent(column, any -> new ArrayList<>())
                            .add(shown));
        }
        return notes.stream()
                .filter(note -> note.code() != Code.LOGGED || !note.details().containsKey(FileColumns.ABSENT))
                .toList();
    }

    /** {@code before} is what the same definition has stored. A column that it had met is known to be spelt right. */
    public Stream<Diagnostic> notes(Source source, Optional<StoredStream> before) {
        return new TreeMap<>(source.histories())
                .entrySet().stream()
                        .filter(each -> each.getValue().optional())
                        .flatMap(each -> note(source, each.getKey(), before).stream());
    }

    private Optional<Diagnostic> note(Source source, String column, Optional<StoredStream> before) {
        List<String> without = lacking.getOrDefault(column, List.of());
        String header = Text.quote(source.headers().getOrDefault(column, column));
        Optional<Diagnostic> earlier = before.stream()
                .flatMap(stored -> stored.run().messages().stream())
                .map(Message::diagnostic)
                .filter(said -> column.equals(said.details().get(UNSEEN)))
                .findFirst();
        if (without.size() == files && (before.isEmpty() || earlier.isPresent())) {
            boolean warns = files > 0
                    || earlier.filter(said -> said.code() != Code.LOGGED).isPresent();
            return Optional.of((warns ? Code.MISSING_COLUMN : Code.LOGGED)
                    .because("No file has had the optional column " + header + " yet"
                            + (warns ? ", so it is null in every row." : "."))
                    .withHelp(warns ? "Check its spelling. This warning ends with the first file that has it." : "")
                    .withDetail(UNSEEN, column));
        }
        return without.stream()
                .findFirst()
                .map(first -> Code.LOGGED.because("The optional column " + header + " is null in the rows of " + first
                        + (without.size() > 1
                                ? " and " + Text.count(without.size() - 1, "more file") + ", which lack it."
                                : ", which lacks it.")));
    }
}
