package dev.edk.diagnostic;

import static dev.edk.diagnostic.Category.*;

import java.util.Map;

/** Every kind of problem, with what it means and its usual fix. */
public enum Code {
    COMPILE_ERROR(TEMPLATE, "The template's Java does not compile.", "Correct the line shown."),
    NO_TEMPLATE(
            TEMPLATE,
            "The sources hold no usable TemplateDefinition, or several.",
            "Implement TemplateDefinition in one class with a constructor that takes no arguments, or choose one with --class."),
    TEMPLATE_THREW(
            TEMPLATE,
            "The template's own Java threw an exception while the graph was being built.",
            "Correct the line shown. A builder's lambda runs once, at deploy time, and sees no data."),
    INVALID_TEMPLATE(TEMPLATE, "A template.json is malformed.", "Build it again with `edk template build`."),
    INVALID_NAME(TEMPLATE, "A name is empty or holds a control character.", "Choose a name of printable characters."),
    DUPLICATE_NAME(
            TEMPLATE,
            "Two streams, sinks or columns share a name. Column names that differ only in case count as the same.",
            "Rename one of them."),
    CYCLE(TEMPLATE, "A pipeline reads its own result.", "Remove one of the reads in the cycle."),
    INVALID_SQL(
            TEMPLATE,
            "The SQL of a step is wrong, depends on the clock or on chance, or does not give its record.",
            "Correct the SQL, which is DuckDB's. `edk query` tries it on a workspace."),
    UNKNOWN_COLUMN(
            TEMPLATE,
            "An expression reads a column or a stream that its step does not have.",
            "Use the row that the step passes to its lambda."),
    TYPE_MISMATCH(TEMPLATE, "An operand or a value has the wrong type.", "Convert it, or change the declared type."),
    INVALID_ARGUMENT(
            TEMPLATE, "A builder was given a setting that it cannot use.", "Change the argument on the line shown."),
    NOT_AGGREGATED(
            TEMPLATE,
            "A column of an aggregate is neither aggregated nor grouped by.",
            "Wrap it in an aggregation such as Sum or Unique, or add it to the group."),
    UNKNOWN_OPERATOR(
            TEMPLATE,
            "A template uses an operator that the profile in force does not list.",
            "Use those that `edk manifest` lists under the same profile."),
    WEAK_DESCRIPTION(
            TEMPLATE,
            "With `--strict`, a column has no description, one under ten characters, or a placeholder.",
            "Say what the column means with `@Description`."),
    MISPLACED(
            TEMPLATE,
            "An aggregation, a grouper or an analytic column stands where it has no meaning.",
            "Aggregate in `aggregate`, group in its key, and use `over(...)` in `select`."),
    UNREACHED_CHECK(
            TEMPLATE,
            "A check was written, but the template does not reach it.",
            "A step gives a new pipeline and leaves its own as it was. Pass that result to Template.of or read from it, or write the check only in the branch that uses it."),
    TOO_COMPLEX(
            TEMPLATE,
            "A template passes a limit on nesting, expression size, columns or windows per row.",
            "Split the work over several steps."),
    INVALID_CUSTOM_CODE(
            TEMPLATE,
            "A ScalarFunction, an Aggregator or a Bucketer does not do what it declares, or cannot be stored.",
            "Correct the class, or its declaration."),
    UNKNOWN_VARIABLE(USAGE, "A variable was set that the template never asks for.", "Correct its name or remove it."),
    MISSING_VARIABLE(
            USAGE, "A required variable has no value.", "Pass --var NAME=VALUE, or set it in the --channel file."),
    INVALID_VARIABLE(USAGE, "A variable's text is not of its type.", "Correct the value."),
    INVALID_USAGE(USAGE, "The command line is wrong.", "Add --help to the command to see what it takes."),
    INVALID_QUERY(
            USAGE,
            "The SQL of `edk query` is wrong, fails on a value, or does more than read the commit's streams.",
            "Correct the SQL, which is DuckDB's. `edk stream describe` shows a stream's columns."),
    UNKNOWN_WORKSPACE(
            USAGE, "No workspace has that name.", "Create it with `edk workspace create`, or deploy with -c."),
    WORKSPACE_EXISTS(USAGE, "A workspace of that name exists.", "Choose another name, or delete that workspace first."),
    UNKNOWN_STREAM(
            USAGE, "The workspace has no stream or pipeline of that name.", "`edk stream list` shows the names."),
    NOT_ALLOWED(
            USAGE,
            "A test would reach a real file or database that it has not allowed.",
            "Replace the source with `source`, or name it in `allow`."),
    NOT_WRITEABLE(
            USAGE,
            "Only streams named Writeable.<name> and versions can be set, and only feeds take batches.",
            "Change the stream's input and deploy again."),
    WOULD_DISCARD(
            USAGE,
            "The change would drop data that cannot be computed again: a written value, the rows of a feed or a landing folder, or versions.",
            "Save them with `edk stream get`, then name the stream with --discard."),
    OTHER_CHANNEL(
            USAGE,
            "A deploy lacks the channel of the workspace's last deploy, or has another.",
            "Pass that channel, or --change-channel."),
    OTHER_TEMPLATE(
            USAGE,
            "A deploy would replace the workspace's template by one of another class.",
            "Name another workspace, or pass --change-template."),
    FILE_EXISTS(USAGE, "Writing would replace a file.", "Choose another path, or pass --overwrite."),
    STREAM_WAITING(
            DATA,
            "The stream has no value, because a writeable source without a default has not been set.",
            "Give that source a value with `edk stream set`."),
    STALE_STREAM(
            DATA,
            "The stream is out of date, because a deploy with --select or --keep-going left it out. Reading it is a warning, or an error if it has no value.",
            "Deploy without --select, or select this stream too. `edk task list` shows whether a stream has failed."),
    NOT_FRESH(
            DATA,
            "The newest time of a stream is older than `expectFresh` allows.",
            "Find out why no newer rows have come, or allow a greater age."),
    FILE_GONE(
            DATA,
            "A file has left a source's folder, and its rows have left the stream. It fails a deploy only under --fail-on-warning.",
            "If files are archived once they are loaded, put this one back, and add .keepRemoved() to the source."),
    FILE_NOT_FOUND(
            DATA,
            "A file does not exist, or a pattern matches none.",
            "Correct the path. A template's relative paths start at its project folder."),
    BAD_FILE(DATA, "A file cannot be read in its format.", "Repair the file or export it again."),
    MISSING_COLUMN(
            DATA,
            "A file lacks a declared column, or has it twice.",
            "Correct the header, or give the column's name in the file with @Column. If older files have it under another name, add @Column(formerly = \"name\"), and if they lack it, @Column(optional = true) with @Nullable."),
    BAD_VALUE(DATA, "A value is not of its declared type.", "Correct the value, or declare a type that holds it."),
    AMBIGUOUS_FILE(
            DATA,
            "A file can be read in two ways that give different values.",
            "Set the option that the message names."),
    FILE_CHANGED(DATA, "A file changed while it was being read.", "Deploy again when its writer has finished."),
    PLAN_OUTDATED(
            DATA,
            "The workspace, a source's files or a sink's target changed between a plan and its approval.",
            "Deploy again, and look at the new plan."),
    UNSUPPORTED_TABLE(
            DATA,
            "An Iceberg or a Delta table uses a feature that EDK cannot read or write.",
            "Write the table's rows to one without that feature."),
    DUPLICATE_KEY(
            DATA,
            "Two rows or entries have the same key.",
            "Choose a key that is unique, or reduce the rows first with `latestBy`, `distinct` or `aggregate`."),
    CONSTRAINT_VIOLATED(
            DATA,
            "A constraint of a sink's table refuses the rows.",
            "Correct the values, or the column or the constraint that refuses them."),
    OVERFLOW(
            DATA,
            "A result does not fit its type.",
            "Convert the operands to a wider type first: Decimal holds 38 digits, and Float is approximate."),
    DIVISION_BY_ZERO(
            DATA,
            "An Integer or a Decimal was divided by zero.",
            "Guard the division with IfElse, or filter those rows out."),
    BAD_WEIGHT(
            DATA,
            "A weight is negative or not finite, or is a fraction in an exact total.",
            "Correct the weight, or leave its row out with `filter` or `where`."),
    NOT_CONVERGED(DATA, "A solver found no answer.", "Drop predictors that repeat others, or lower l1Ratio."),
    FAILED_CONVERSION(
            DATA,
            "A value cannot be parsed or converted.",
            "Correct the data, or use the OrNull form of the method to get null instead."),
    MISSING_VALUE(
            DATA,
            "A dict key, an array index or a required value is absent.",
            "Use `getOrNull` or `orElse` where a value may be absent."),
    FAN_OUT(
            DATA,
            "A row matches several rows in a join that allows one, so it would be counted more than once.",
            "Make the key unique with `latestBy` or `distinct`, or use a Many join if several matches are meant."),
    SQL_FAILED(
            DATA,
            "A SQL step fails on a value.",
            "Correct the SQL or the data. TRY_CAST and try() give null for a value that fails."),
    BAD_HIERARCHY(
            DATA,
            "A row of a hierarchy has no key or is its own ancestor, or its parent is missing.",
            "Give each row a key, and as its parent the key of another row, or null at the top."),
    NO_MATCH(
            DATA,
            "A row has no match in a lookup or an as-of join.",
            "Add the missing row, or use `leftJoin` or `leftAsOfJoin` to get nulls."),
    NO_LATEST(
            DATA,
            "`latestBy` met a blank key, or a tie between rows that differ.",
            "Correct the rows, or extend the order so that it settles the tie."),
    CUSTOM_CODE_FAILED(
            DATA,
            "A ScalarFunction, an Aggregator or a Bucketer threw an exception on the data, or gave a value that is not of its type.",
            "Correct the class, or filter out the values that it cannot take."),
    CHECK_FAILED(DATA, "An `error` or `errorEvery` step fired.", "Correct the data, or change the step to `warn`."),
    CHECK_WARNED(
            DATA,
            "A `warn` or `warnEvery` step fired. It fails a deploy only under --fail-on-warning.",
            "Look at the rows shown."),
    LOGGED(DATA, "A `log` or `logEvery` step fired, or a step has something to report.", ""),
    WORKSPACE_BUSY(BUSY, "Another command is writing to the workspace.", "Wait for it, or raise --lock-timeout."),
    NEWER_FORMAT(
            ENGINE, "A workspace or a template.json was written by a newer EDK. It is left untouched.", "Upgrade EDK."),
    DAMAGED_DATA(ENGINE, "A file of the workspace is missing or damaged.", "Deploy again to rebuild it."),
    COMMIT_SWEPT(
            ENGINE,
            "A commit of a workspace in a bucket was still being read more than the grace period after it had dropped out.",
            "Read the current commit. For a long read, tag the commit, or raise EDK_GRACE_MINUTES for the writers."),
    OUT_OF_MEMORY(ENGINE, "The engine ran out of memory.", "Raise --memory-limit, or lower --threads."),
    ENGINE_FAILURE(ENGINE, "The engine failed or could not start.", "The message holds the engine's own words."),
    INTERNAL_ERROR(
            ENGINE,
            "EDK itself is at fault, and not the template or the data.",
            "Set EDK_DEBUG=1 to see where it arose, and report that."),
    DATABASE_FAILURE(
            ENGINE,
            "The database of a JDBC source or sink cannot be reached, or refused a statement.",
            "Check the URL, the user, the password's variable and the query."),
    STORE_FAILURE(
            ENGINE,
            "An object store cannot be reached, or refused a request.",
            "Check the credentials, their permissions, AWS_REGION and AWS_ENDPOINT_URL."),
    MISSING_CONNECTOR(
            ENGINE,
            "A source or a sink needs an optional module that is not on the class path and could not be fetched.",
            "Add the dependency that the message names, or run `edk fetch` with the connector's name."),
    CATALOG_FAILURE(
            ENGINE,
            "An Iceberg catalog cannot be reached, or refused a request.",
            "Check the catalog's URL, its warehouse and the variable of its token or credential."),
    IO_FAILURE(
            ENGINE, "A file could not be read or written.", "Check the path, its permissions and the free disk space."),
    OUTCOME_UNKNOWN(
            ENGINE,
            "A store's reply was lost while a change was committed, so the workspace has all of it or none.",
            "Remove the cause that follows this error. The next command that writes settles it, and `edk workspace history` then shows which. A deploy, or a batch with a producer and a sequence, can simply be repeated."),
    NOT_PUBLISHED(
            ENGINE,
            "The change is committed, but a step after that failed, and sinks may be behind.",
            "Remove the cause that follows this error, and deploy again to publish."),
    CANCELLED(INTERRUPTED, "The command was interrupted before it changed anything.", "Run it again.");

    private final Category category;
    private final String meaning;
    private final String fix;

    Code(Category category, String meaning, String fix) {
        this.category = category;
        this.meaning = meaning;
        this.fix = fix;
    }

    public Category category() {
        return category;
    }

    public String meaning() {
        return meaning;
    }

    public String fix() {
        return fix;
    }

    /** A problem of this kind, with the usual fix and no place yet. */
    public Diagnostic because(String message) {
        return new Diagnostic(this, message, Location.UNKNOWN, fix, Map.of());
    }

    /** An error of this kind, with the usual fix and no place yet. */
    public EdkException error(String message) {
        return because(message).error();
    }

    /** An error of this kind, with a fix of its own and no place yet. */
    public EdkException error(String message, String help) {
        return because(message).withHelp(help).error();
    }
}
