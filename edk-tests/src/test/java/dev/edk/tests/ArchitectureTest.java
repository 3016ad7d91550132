package dev.edk.tests;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.source.FileHashes;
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
            "text,diagnostic,type value,connector,store,function,numeric,graph,bundle,sql,tree,pass,render,change,program,lower,step,pipeline,engine,duckdb,workspace,stored,format,folder,export,database,table,source,sink,template,dsl,custom,run,deploy,observe,plan,describe,read,query,compare,failure,publish,apply,facade,codegen,testkit,cli,s3,iceberg,delta,spark"
                    .split(",", -1));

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
    void noTwoFoldersImportEachOther() {
        // The three rooms that are left out have few folders, which are made of each other.
        slices().matching("dev.edk.(**)")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT.that(
                        resideOutsideOfPackages("..diagnostic", "..internal.value", "..internal.function.*")));
    }

    @Test
    void theInterfacesOfTheLibraryKnowNothingInternal() {
        forbid(List.of("deploy"), "dev.edk.internal..");
    }

    /** The builders make them, and one class registers them. */
    @Test
    void nothingElseKnowsAKindOfSourceOrSink() {
        noClasses()
                .that()
                .resideInAPackage("dev.edk.internal..")
                .and()
                .resideOutsideOfPackages("..internal.source.*", "..internal.sink.*")
                .and()
                .doNotHaveSimpleName("Kinds")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..source.file", "..source.external", "..source.table", "..source.query", "..internal.sink.*")
                .check(PRODUCT);
        noClasses()
                .that()
                .resideInAnyPackage("..internal.plan", "..internal.observe", "..internal.read", "dev.edk.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..internal.source.*")
                .check(PRODUCT);
        slices().matching("dev.edk.internal.source.(*)")
                .should()
                .notDependOnEachOther()
                .check(PRODUCT);
        slices().matching("dev.edk.internal.sink.(*)")
                .should()
                .notDependOnEachOther()
                .check(PRODUCT);
    }

    @Test
    void thePlannerTouchesNoFileNoEngineAndNoClock() {
        forbid(
                List.of("plan"),
                "java.nio.file..",
                "java.sql..",
                "java.time..",
                "dev.edk.internal.workspace",
                "dev.edk.internal.engine",
                "dev.edk.internal.duckdb");
        noClasses()
                .that()
                .resideInAPackage("..internal.plan")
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
        forbid(upTo("pipeline"), packages(List.of("engine", "duckdb", "spark")));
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
                .resideOutsideOfPackages(
                        "..internal.duckdb",
                        "..internal.database",
                        "..source.query",
                        "..sink.database",
                        "..codegen.inference")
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
