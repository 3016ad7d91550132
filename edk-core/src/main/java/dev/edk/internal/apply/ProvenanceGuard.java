package dev.edk.internal.apply;

import dev.edk.deploy.Options;
import dev.edk.diagnostic.Code;
import dev.edk.graph.Provenance;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import java.nio.file.Path;

/** Stops a deploy that looks meant for another workspace, or that has forgotten its channel. */
final class ProvenanceGuard {
    private ProvenanceGuard() {}

    static void check(Workspace workspace, Commit head, Path base, Options options) {
        Provenance last = head.provenance();
        Provenance next = options.provenance();
        String subject = "Workspace " + Text.quote(workspace.name());
        Problems problems = new Problems();
        if (!options.changeTemplate()
                && last.templateClass().isPresent()
                && next.templateClass().isPresent()
                && !last.templateClass().equals(next.templateClass())) {
            problems.add(Code.OTHER_TEMPLATE
                    .because(subject + " holds the template "
                            + last.templateClass().get() + ", and this deploy would replace it by "
                            + next.templateClass().get() + ".")
                    .withHelp("Name another workspace with -w, or pass --change-template."));
        }
        // A channel's file may move, as it does from one checkout to the next.
        boolean moved = next.channel().isPresent() && next.variables().equals(last.variables());
        if (!options.changeChannel()
                && last.channel().isPresent()
                && !last.channel().equals(next.channel())
                && !moved) {
            problems.add(Code.OTHER_CHANNEL
                    .because(subject + " was last deployed with the channel "
                            + Text.quote(last.channel().get()) + ", and this deploy has "
                            + next.channel().map(Text::quote).orElse("none") + ".")
                    .withHelp("Pass --channel "
                            + Text.quote(base.resolve(last.channel().get()).toString())
                            + " again, or --change-channel to leave it."));
        }
        problems.throwIfAny();
    }
}
