package dev.slipway.cli.kops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.kept.Manifest;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Lets the user change a manifest. The draft is deleted only once the store has it. */
record Editor(Session session) {
  void edit(Kept kept, Manifest manifest) throws IOException, InterruptedException {
    Path folder = session.home().resolve("edits");
    AtomicFiles.createFolders(folder);
    Path draft = Files.createTempFile(folder, kept.name() + "-", ".yaml");
    String original = Manifest.yaml(List.of(manifest));
    Files.writeString(draft, original);
    boolean stored = false;
    try {
      open(draft);
      List<Document> documents = Yaml.read(draft);
      if (documents.size() > 1
          || documents.stream().anyMatch(document -> !document.root().isObject())) {
        throw refusal(manifest, "The draft is not one manifest.");
      }
      if (documents.isEmpty()) {
        session.report().line("Nothing was changed, since the draft is empty.");
      } else {
        store(kept, manifest, Manifest.of(documents.getFirst()), documents);
      }
      stored = true;
    } finally {
      if (stored
          || (Files.exists(draft)
              && Arrays.equals(Files.readAllBytes(draft), original.getBytes(UTF_8)))) {
        Files.deleteIfExists(draft);
      } else if (Files.exists(draft)) {
        session
            .report()
            .add(
                Finding.info(
                    "edit-kept",
                    draft.toString(),
                    "The store is as it was, and your edit is kept in this file.",
                    "Mend it, and run: kops replace "
                        + (kept.has(manifest) ? "" : "--force ")
                        + "-f "
                        + Prose.shell(draft.toString())));
      }
    }
  }

  void store(Kept kept, Manifest before, Manifest after, List<Document> sources) {
    if (!after.isSameAs(before) || !after.in(kept.name()).cluster().equals(kept.name())) {
      throw refusal(before, "An edit cannot change a manifest's kind, name or cluster.");
    }
    if (kept.has(before) && Json.same(before.tree(), after.tree())) {
      session.report().line("Nothing was changed.");
      return;
    }
    session.save(kept.with(after), sources);
    session.report().line("Stored " + after);
    session
        .report()
        .closingLine(
            "To see what that changes in the cloud, run: kops update cluster " + kept.name());
  }

  private void open(Path draft) throws IOException, InterruptedException {
    String editor =
        Stream.of("KOPS_EDITOR", "EDITOR")
            .map(name -> session.environment().getOrDefault(name, ""))
            .filter(name -> !name.isBlank())
            .findFirst()
            .orElse("vi");
    // The variable is a command with perhaps some arguments, as for git and kubectl.
    ProcessBuilder program =
        new ProcessBuilder("/bin/sh", "-c", editor + " \"$1\"", "sh", draft.toString()).inheritIO();
    program.environment().clear();
    program.environment().putAll(session.environment());
    int status = program.start().waitFor();
    if (status != 0) {
      throw new Failure(
          Finding.error(
              "editor-failed",
              editor,
              "The editor ended with status " + status + ", so nothing was stored.",
              "Set EDITOR to one that works, or use --set."));
    }
  }

  private static Failure refusal(Manifest manifest, String message) {
    return new Failure(
        Finding.error(
            "edit-refused",
            manifest.toString(),
            message,
            "Use `kops create -f` for another manifest."));
  }
}
