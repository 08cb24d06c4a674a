package dev.slipway.cli.components;

import dev.slipway.cli.output.Report;
import dev.slipway.components.catalogue.Listing;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "list", description = "Print the entries, with their charts and pins.")
final class ListCommand extends EntriesCommand {
  @Override
  protected void run(Report report) {
    List<Listing> listings = Listing.of(catalogue(report));
    report.field("entries", listings);
    List<List<String>> rows = new ArrayList<>();
    for (Listing entry : listings) {
      rows.add(
          List.of(
              entry.name(),
              entry.kubernetes(),
              String.join(",", entry.needs()),
              entry.charts().stream().findFirst().orElse("plain objects")));
      entry.charts().stream().skip(1).forEach(chart -> rows.add(List.of("", "", "", chart)));
    }
    report.table(List.of("NAME", "KUBERNETES", "NEEDS", "CHARTS"), rows);
  }
}
