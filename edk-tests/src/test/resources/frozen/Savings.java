import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;

/** The workspace in a bucket. It must compile, unchanged, in every later version. */
public final class Savings implements TemplateDefinition {
    @Schema
    record Deposit(long cents) {}

    @Override
    public Template define(Variables vars) {
        var deposits = new SourceBuilder("Deposits").feed(DepositFields.TYPE).outputStream();
        return Template.of(new PipelineBuilder("Total").from(deposits).aggregate(f -> Sum(f.cents)));
    }
}
