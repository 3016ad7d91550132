package dev.edk.internal.workspace.record;

import dev.edk.diagnostic.Figure;
import dev.edk.diagnostic.Message;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** One computation of a stream. */
public record Run(String started, long millis, List<Figure> figures, List<Message> messages) {
    /** Stands for one that has not taken place. */
    public static final Run NONE = new Run("", 0, List.of(), List.of());

    /** One that ends now. */
    public static Run since(Instant started, List<Figure> figures, List<Message> messages) {
        return new Run(
                started.truncatedTo(ChronoUnit.SECONDS).toString(),
                Duration.between(started, Instant.now()).toMillis(),
                figures,
                messages);
    }

    public Optional<Instant> start() {
        return Optional.of(started).filter(time -> !time.isEmpty()).map(Instant::parse);
    }
}
