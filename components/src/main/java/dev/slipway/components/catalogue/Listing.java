package dev.slipway.components.catalogue;

import dev.slipway.components.chart.ChartStore;
import java.util.List;

/**
 * An entry, as people look it up.
 *
 * @param kubernetes its range, such as 1.24-1.36
 * @param needs all that it may need
 * @param charts each pin, with its range where it has one
 */
public record Listing(String name, String kubernetes, List<String> needs, List<String> charts) {
  public static List<Listing> of(Catalogue catalogue) {
    return catalogue.entries().stream()
        .map(
            entry ->
                new Listing(
                    entry.name(),
                    entry.kubernetes().equals(Minors.ANY) ? "any" : entry.kubernetes().toString(),
                    entry.needs().stream().map(Entry.Need::name).distinct().toList(),
                    entry.releases().stream()
                        .flatMap(release -> release.pins().stream())
                        .map(Listing::describe)
                        .distinct()
                        .toList()))
        .toList();
  }

  private static String describe(Entry.Pin pin) {
    String chart = ChartStore.describe(pin.source());
    return (chart.endsWith(pin.version()) ? chart : chart + " " + pin.version())
        + (pin.kubernetes().equals(Minors.ANY) ? "" : " for " + pin.kubernetes());
  }
}
