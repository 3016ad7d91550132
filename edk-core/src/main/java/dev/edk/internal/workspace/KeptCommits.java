package dev.edk.internal.workspace;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Retention;
import java.nio.file.CopyOption;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Changes which commits a workspace keeps: by tags, and by their number and age. None of it makes a commit. */
public record KeptCommits(Workspace workspace, Duration lockTimeout) {
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");
    private static final Pattern TAG = Pattern.compile("(?![0-9]+$)[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_./-]{0,63}");

    /** The commit that a number or a tag stands for. */
    public static long resolve(Workspace workspace, String commit) {
        return NUMBER.matcher(commit).matches()
                ? Long.parseLong(commit)
                : tagged(workspace, workspace.retention(), commit, Code.INVALID_USAGE);
    }

    /** The commit that a tag stands for. Without one, the error has the given code. */
    public static long tagged(Workspace workspace, Retention rule, String tag, Code missing) {
        return Optional.ofNullable(rule.tags().get(tag))
                .orElseThrow(() -> missing.because(
                                "Workspace " + Text.quote(workspace.name()) + " has no tag " + Text.quote(tag) + ".")
                        .withHelp("`edk workspace history` lists its commits and their tags.")
                        .suggesting(tag, rule.tags().keySet())
                        .error());
    }

    /** As in "2, 9, 14 to 23". */
    static String listed(Commit head) {
        if (head.kept().isEmpty()) {
            return "only " + head.number();
        }
        NavigableSet<Long> numbers = new TreeSet<>(Lists.append(head.kept(), head.number()));
        return numbers.stream()
                .filter(number -> !numbers.contains(number - 1) || !numbers.contains(number + 1))
                .map(number -> (numbers.contains(number - 1) ? " to " : ", ") + number)
                .collect(Collectors.joining())
                .substring(2);
    }

    /** Tags a kept commit, by default the current one, and gives that. A tag of another commit is moved only if that is asked for. */
    public Commit tag(String name, OptionalLong number, CopyOption... options) {
        if (!TAG.matcher(name).matches()) {
            throw Code.INVALID_USAGE.error(
                    Text.quote(name) + " cannot name a tag.",
                    "Use up to 64 letters, digits, underscores, dots, hyphens and slashes, and not digits alone, as in close-2024-01.");
        }
        return change(change -> {
            Commit commit = change.workspace().kept(number.orElse(change.head().number()));
            Retention rule = change.retention();
            Map<String, Long> tags = new HashMap<>(rule.tags());
            Long before = tags.put(name, commit.number());
            if (before != null
                    && before != commit.number()
                    && !List.of(options).contains(StandardCopyOption.REPLACE_EXISTING)) {
                throw Code.INVALID_USAGE.error(
                        "The tag " + Text.quote(name) + " is on commit " + before
                                + ", which may be kept for nothing else.",
                        "Choose another name, or pass --overwrite to move the tag.");
            }
            change.retain(new Retention(rule.commits(), rule.days(), tags));
            return commit;
        });
    }

    public void untag(String name) {
        replace(rule -> {
            Map<String, Long> tags = new HashMap<>(rule.tags());
            tags.remove(name, tagged(workspace, rule, name, Code.INVALID_USAGE));
            return new Retention(rule.commits(), rule.days(), tags);
        });
    }

    /** What is not given stays as it is. */
    public void keep(OptionalInt commits, OptionalInt days) {
        if (commits.orElse(1) < 1 || days.orElse(0) < 0) {
            throw Code.INVALID_USAGE.error("A workspace keeps at least 1 commit, and the days cannot be negative.");
        }
        replace(rule -> new Retention(commits.orElse(rule.commits()), days.orElse(rule.days()), rule.tags()));
    }

    private void replace(UnaryOperator<Retention> edit) {
        change(change -> {
            change.retain(edit.apply(change.retention()));
            return change.head();
        });
    }

    private Commit change(Function<Transaction, Commit> work) {
        return workspace.existing().change(new Patience(lockTimeout), work);
    }
}
