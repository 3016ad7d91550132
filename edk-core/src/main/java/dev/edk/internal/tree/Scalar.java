package dev.edk.internal.tree;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The SQL of one value, which knows the columns that it reads and whether it can fail. Its text is a template: each column is a hole
 * between two NUL characters, which quoting never lets into SQL, and an empty hole marks a part that can fail.
 */
public final class Scalar {
    private static final String HOLE = "\0";

    /** Put before SQL that can fail on some data. It renders as nothing. */
    public static final String CAN_FAIL = HOLE + HOLE;

    /** SQL at even places, and holes at odd ones. */
    private final List<String> pieces;

    private Scalar(List<String> pieces) {
        this.pieces = pieces;
    }

    public static Scalar of(Object template) {
        return new Scalar(List.of(template.toString().split(HOLE, -1)));
    }

    /** What stands for a column in a template. */
    public static String hole(String column) {
        return HOLE + column + HOLE;
    }

    public static Scalar column(String name) {
        return of(hole(name));
    }

    private Stream<String> holes() {
        return IntStream.range(0, pieces.size() / 2).mapToObj(i -> pieces.get(2 * i + 1));
    }

    /** Each column as often as it is read. */
    public List<String> columns() {
        return holes().filter(name -> !name.isEmpty()).toList();
    }

    public boolean canFail() {
        return holes().anyMatch(String::isEmpty);
    }

    /** The column's name, if this is nothing but a column. */
    public Optional<String> asColumn() {
        return pieces.size() == 3
                        && pieces.get(0).isEmpty()
                        && pieces.get(2).isEmpty()
                        && !pieces.get(1).isEmpty()
                ? Optional.of(pieces.get(1))
                : Optional.empty();
    }

    /** The SQL, given that of each column. */
    public String render(UnaryOperator<String> column) {
        StringBuilder sql = new StringBuilder();
        for (int i = 0; i < pieces.size(); i++) {
            String piece = pieces.get(i);
            sql.append(i % 2 == 0 || piece.isEmpty() ? piece : column.apply(piece));
        }
        return sql.toString();
    }

    public String template() {
        return String.join(HOLE, pieces);
    }

    @Override
    public String toString() {
        return render(name -> name);
    }
}
