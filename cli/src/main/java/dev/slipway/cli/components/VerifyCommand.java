package dev.slipway.cli.components;

import dev.slipway.cli.output.Report;
import dev.slipway.components.catalogue.Catalogue;
import dev.slipway.components.catalogue.Proof;
import dev.slipway.components.chart.HelmSupply;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.verify.Verification;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.local.Binaries;
import dev.slipway.local.ThrowawayServer;
import dev.slipway.local.supply.BinarySupply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description =
        "Render the entries' real charts, and have an API server accept them in a dry run.")
final class VerifyCommand extends EntriesCommand {
  private record Row(
      String entry, String release, String chart, String kubernetes, String result) {}

  @Parameters(paramLabel = "NAME", description = "The entries to verify. Default: all.")
  List<String> names = new ArrayList<>();

  @Mixin KubeconfigOptions cluster = new KubeconfigOptions();

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    List<Proof> proofs = proofs(report);
    report.field("pins", List.of());
    if (proofs.isEmpty()) {
      return;
    }
    Downloader downloader = new Downloader(environment());
    try (Workshop workshop =
        new Workshop(HelmSupply.obtain(environment(), downloader, _ -> {}), downloader)) {
      if (cluster.given()) {
        try (KubeClient client = cluster.connect(environment())) {
          verify(report, new Verification(workshop, client, false), proofs);
        }
        return;
      }
      Binaries binaries = new BinarySupply(environment(), report::note).obtain();
      try (ThrowawayServer server = new ThrowawayServer();
          KubeClient client =
              new KubeClient(
                  Kubeconfig.read(server.start(binaries, report.progress())).endpoint())) {
        verify(report, new Verification(workshop, client, true), proofs);
      }
    }
  }

  private List<Proof> proofs(Report report) {
    Catalogue catalogue = catalogue(report);
    for (String name : names) {
      if (!catalogue.names().contains(name)) {
        throw wrongUsage(
            "The catalogue has no entry "
                + Prose.quote(name)
                + "."
                + Spelling.nearest(name, catalogue.names())
                    .map(meant -> " Did you mean '" + meant + "'?")
                    .orElse(""));
      }
    }
    List<String> chosen = names.isEmpty() ? catalogue.names() : names;
    List<Proof> proofs = Proof.of(catalogue, chosen);
    chosen.stream()
        .filter(name -> proofs.stream().noneMatch(proof -> proof.entry().equals(name)))
        .forEach(
            name ->
                report.add(
                    Finding.error(
                        "no-proofs",
                        name,
                        "The entry has no proofs, so nothing of it was verified.",
                        "Give it one, with the settings that switch it on.")));
    return proofs;
  }

  private static void verify(Report report, Verification verification, List<Proof> proofs)
      throws InterruptedException {
    Verification.Summary summary = verification.run(proofs, report.progress());
    summary.findings().forEach(report::add);
    List<Row> rows = new ArrayList<>();
    summary
        .pins()
        .forEach(
            (pin, result) ->
                rows.add(
                    new Row(
                        pin.entry(),
                        pin.release(),
                        pin.chart(),
                        pin.kubernetes(),
                        result.name().toLowerCase(Locale.ROOT).replace('_', ' '))));
    report.field("server", "v" + verification.server());
    report.field("pins", rows);
    report.table(
        List.of("ENTRY", "RELEASE", "CHART", "KUBERNETES", "RESULT"),
        rows.stream()
            .map(
                row ->
                    List.of(
                        row.entry(), row.release(), row.chart(), row.kubernetes(), row.result()))
            .toList());
    report.closingLine(
        "%s of %s passed on Kubernetes v%s."
            .formatted(
                Collections.frequency(summary.pins().values(), Verification.Result.PASSED),
                Prose.count(rows.size(), "pin"),
                verification.server()));
  }
}
