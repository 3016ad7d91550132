package dev.edk.internal.format.spelling;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.text.Text;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a whole file shows about a choice between two ways of reading it, such as day first or month first. */
final class Evidence {
    /** A cell, for messages. */
    record Sighting(long line, String column, String text) {
        @Override
        public String toString() {
            return Text.quote(text) + (column.isEmpty() ? "" : " in column " + Text.quote(column));
        }
    }

    private @Nullable Sighting first;
    private @Nullable Sighting second;
    private @Nullable Sighting either;

    /** Records a cell with its value under each of the two ways. A value is null if that way cannot read the cell. */
    void weigh(@Nullable Object firstReading, @Nullable Object secondReading, Sighting cell) {
        if (first == null && firstReading != null && secondReading == null) {
            first = cell;
        }
        if (second == null && firstReading == null && secondReading != null) {
            second = cell;
        }
        if (either == null && firstReading != null && secondReading != null && !firstReading.equals(secondReading)) {
            either = cell;
        }
    }

    /** Whether the choice matters to a cell, and no other has settled it. */
    boolean inDoubt() {
        return either != null && first == null && second == null;
    }

    /** The cell that settled the choice. */
    Optional<Sighting> proof() {
        return Optional.ofNullable(first == null ? second : first);
    }

    /** Whether the cells so far show the second way; empty if they show neither, or both. */
    Optional<Boolean> shown() {
        return (first == null) == (second == null) ? Optional.empty() : Optional.of(second != null);
    }

    /** Whether the second way is the file's. It is an error if the file mixes the two, or fits both with different values. */
    boolean secondWins(String file, String firstWay, String secondWay, String help) {
        if (first != null && second != null) {
            String message = "The file mixes two spellings: " + first + " on line " + first.line() + " has " + firstWay
                    + ", and " + second + " on line " + second.line() + " has " + secondWay + ".";
            throw ambiguous(
                    message, "Correct the odd one. " + help, file, first.line() > second.line() ? first : second);
        }
        if (first == null && second == null && either != null) {
            String message = either + " may have " + firstWay + " or " + secondWay
                    + ", and nothing else in the file tells which.";
            throw ambiguous(message, help, file, either);
        }
        return second != null;
    }

    static EdkException ambiguous(String message, String help, String file, Sighting cell) {
        return Code.AMBIGUOUS_FILE
                .because(message)
                .withHelp(help)
                .at(new Location(file, cell.line()))
                .withDetail("column", cell.column())
                .withDetail("text", cell.text())
                .error();
    }
}
