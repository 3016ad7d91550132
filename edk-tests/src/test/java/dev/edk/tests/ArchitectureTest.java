package dev.edk.tests;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.edk.deploy.Edk;
import dev.edk.deploy.Snapshot;
import dev.edk.internal.deploy.observe.FileHashes;
import dev.edk.internal.deploy.observe.Observer;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.sql.Raised;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rooms of the code, and which may know which. A room is a package of the API together with its namesake under "internal". */
class ArchitectureTest {
    private static final Location TESTS = Location.of(
            ArchitectureTest.class.getProtectionDomain().getCodeSource().getLocation());

    static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location ->
                    !location.asURI().toString().startsWith(TESTS.asURI().toString()))
            .importPackages("dev.edk");

    /** Types and their values are one room. */
    private static final List<String> LOWEST_FIRST = List.of(
            "diagnostic",
            "type value",
            "connector",
            "store",
            "function",
            "numeric",
            "graph",
            "dsl",
            "sql",
            "tree",
            "pass",
            "render",
            "program",
            "lower",
            "engine",
            "duckdb",
            "workspace",
            "format",
            "run",
            "deploy",
            "codegen",
            "testkit",
            "cli",
            "s3",
            "iceberg",
            "delta",
            "spark");

    private static String[] packages(List<String> rooms) {
        return rooms.stream()
                .flatMap(room -> Stream.of(room.split(" ")))
                .flatMap(name -> Stream.of("dev.edk." + name + "..", "dev.edk.internal." + name + ".."))
                .toArray(String[]::new);
    }

    private static List<String> upTo(String room) {
        return LOWEST_FIRST.subList(0, LOWEST_FIRST.indexOf(room) + 1);
    }

    private static void forbid(List<String> rooms, String... packages) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(rooms))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(PRODUCT);
    }

    /** No room knows a later one, so there is no cycle among them. */
    private static void assertLayered(List<String> rooms) {
        for (int i = 1; i < rooms.size(); i++) {
            forbid(rooms.subList(i - 1, i), packages(rooms.subList(i, rooms.size())));
        }
    }

    @Test
    void everyClassIsInARoomThatKnowsNoHigherOne() {
        classes().should().resideInAnyPackage(packages(LOWEST_FIRST)).check(PRODUCT);
        assertLayered(LOWEST_FIRST);
    }

    @Test
    void aDeployObservesThenPlansThenApplies() {
        assertLayered(
                Stream.of("observe", "plan", "describe", "read", "query", "compare", "failure", "publish", "apply")
                        .map(step -> "deploy." + step)
                        .toList());
        noClasses()
                .that()
                .resideInAPackage("dev.edk.internal..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Edk.class, Snapshot.class)
                .check(PRODUCT);
    }

    @Test
    void thePlannerTouchesNoFileNoEngineAndNoClock() {
        forbid(
                List.of("deploy.plan"),
                "java.nio.file..",
                "java.sql..",
                "java.time..",
                "dev.edk.internal.workspace",
                "dev.edk.internal.engine",
                "dev.edk.internal.duckdb");
        noClasses()
                .that()
                .resideInAPackage("..deploy.plan")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Observer.class, FileHashes.class)
                .check(PRODUCT);
    }

    @Test
    void theFoldersOfTheCommandLineAreLayered() {
        assertLayered(List.of("cli.render", "cli.report", "cli.command", "cli.mcp"));
        forbid(List.of("cli.render", "cli.report", "cli.command", "cli.mcp"), "dev.edk.cli");
        forbid(List.of("cli.render", "cli.report"), "picocli..");
    }

    @Test
    void nothingUpToTheLoweringKnowsAnEngineOrADriver() {
        forbid(upTo("lower"), packages(List.of("engine", "duckdb", "spark")));
        forbid(upTo("engine"), "java.sql..", "org.duckdb..");
        forbid(List.of("tree", "pass", "render"), packages(List.of("graph", "dsl")));
    }

    @Test
    void aWorkspaceKnowsNoEngineAndARunNoParticularOne() {
        forbid(List.of("workspace"), "dev.edk.internal.engine", "dev.edk.internal.duckdb", "java.sql..");
        forbid(List.of("run"), "dev.edk.internal.duckdb", "java.sql..");
    }

    @Test
    void onlyAnEnginesOwnRoomReadsItsMessages() {
        forbid(LOWEST_FIRST.stream().filter(room -> !room.equals("spark")).toList(), "org.apache.spark..");
        forbid(LOWEST_FIRST.stream().filter(room -> !room.equals("duckdb")).toList(), "org.duckdb..");
        // The databases of sources and sinks are no engines.
        noClasses()
                .that()
                .resideOutsideOfPackages("..internal.duckdb", "..format.database")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(SQLException.class)
                .check(PRODUCT);
        noClasses()
                .should()
                .callMethodWhere(target(owner(assignableTo(QueryFailure.class)))
                        .and(target(nameMatching("get(Localized)?Message|toString"))))
                .check(PRODUCT);
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.engine")
                .should()
                .callMethod(Raised.class, "in", String.class)
                .check(PRODUCT);
    }

    @Test
    void theLibraryNeverPrintsOrExits() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.edk.cli..")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(PRODUCT);
    }
}
