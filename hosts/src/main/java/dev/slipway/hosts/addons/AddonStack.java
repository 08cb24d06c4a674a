package dev.slipway.hosts.addons;

import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.state.Folders;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.object.Key;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Makes components of add-ons. Each needs the one before it, as KubeKey installs them in order. */
public final class AddonStack {
  /** The owner of the stack. */
  public static final String OWNER = "addons";

  private final Optional<Downloader> downloader;
  private final List<Finding> findings = new ArrayList<>();

  private AddonStack(Optional<Downloader> downloader) {
    this.downloader = downloader;
  }

  /** Fetches what lies at URLs. After an error the components are incomplete. */
  public static Resolution resolve(List<Addon> addons, Downloader downloader) {
    return new AddonStack(Optional.of(downloader)).of(addons);
  }

  /**
   * Fetches nothing, and so leaves out the add-ons that name a URL. It judges their other parts.
   */
  public static Resolution preview(List<Addon> addons) {
    return new AddonStack(Optional.empty()).of(addons);
  }

  private Resolution of(List<Addon> addons) {
    List<Component> components = new ArrayList<>();
    for (Addon addon : addons) {
      int known = findings.size();
      List<Unit> units = new ArrayList<>();
      addon.chart().flatMap(chart -> chart(addon, chart)).ifPresent(units::add);
      units.addAll(manifests(addon));
      if (findings.size() == known) {
        List<String> needs =
            components.isEmpty() ? List.of() : List.of(components.getLast().name());
        components.add(new Component(addon.name(), needs, units, List.of(), addon.position()));
      }
    }
    return new Resolution(List.copyOf(components), List.copyOf(findings));
  }

  private Optional<Unit> chart(Addon addon, Addon.Chart chart) {
    ObjectNode values =
        chart.valuesFile().flatMap(this::text).map(this::values).orElseGet(Json::object);
    for (Addon.Setting setting : chart.settings()) {
      try {
        SetSyntax.apply(setting.expression().reveal(), values);
      } catch (IllegalArgumentException e) {
        findings.add(
            Finding.error(
                    "addon-values",
                    addon.name(),
                    "Helm's --set cannot take this: " + e.getMessage() + ".",
                    "Write it as key.key=value, with a backslash before a comma in the value.")
                .at(setting.position()));
      }
    }
    Optional<ChartSource> source =
        switch (chart.origin()) {
          case Addon.Known(ChartSource known) -> Optional.of(known);
          case Addon.Remote archive -> fetch(archive, "chart.tgz").map(ChartSource.Local::new);
        };
    return source.map(
        it -> new Unit(new Key(addon.namespace(), chart.release()), it, values, List.of()));
  }

  private ObjectNode values(Addon.Text file) {
    try {
      List<Document> documents = Yaml.read(file.file(), file.text());
      if (documents.isEmpty()) {
        return Json.object();
      }
      if (documents.size() == 1 && documents.getFirst().root() instanceof ObjectNode values) {
        return values.deepCopy();
      }
      findings.add(
          Finding.error(
                  "addon-values",
                  file.file(),
                  "A values file must be one map of keys and values.",
                  "Correct the file.")
              .at(documents.getLast().position("")));
    } catch (Failure failure) {
      findings.addAll(failure.findings());
    }
    return Json.object();
  }

  /** CRDs get a release of their own, since Helm cannot install a kind with its objects. */
  private List<Unit> manifests(Addon addon) {
    Manifests manifests = new Manifests(addon, findings::add);
    int known = findings.size();
    for (Addon.Input input : addon.manifests()) {
      text(input).ifPresent(manifests::read);
    }
    // A file that was cut short must not uninstall what it held.
    if (manifests.isEmpty() && !addon.manifests().isEmpty() && findings.size() == known) {
      findings.add(
          Finding.error(
                  "addon-empty",
                  addon.name(),
                  "The add-on's manifests hold no object.",
                  "Check the files, or take them out of the add-on.")
              .at(addon.position()));
    }
    return Stream.of(
            Map.entry("-crds", manifests.definitions()), Map.entry("-yaml", manifests.others()))
        .filter(part -> !part.getValue().isEmpty())
        .map(
            part ->
                new Unit(
                    new Key(addon.namespace(), addon.name() + part.getKey()),
                    new ChartSource.Objects(part.getValue()),
                    Json.object(),
                    List.of()))
        .toList();
  }

  private Optional<Addon.Text> text(Addon.Input input) {
    return switch (input) {
      case Addon.Text text -> Optional.of(text);
      case Addon.Remote remote ->
          fetch(remote, UUID.randomUUID() + ".yaml").flatMap(file -> consume(remote, file));
    };
  }

  /** Manifests and values may hold secrets, so they do not stay in the cache. */
  private Optional<Addon.Text> consume(Addon.Remote remote, Path file) {
    try {
      return Optional.of(new Addon.Text(shown(remote), Yaml.text(file)));
    } catch (Failure failure) {
      failure.findings().forEach(finding -> findings.add(finding.at(remote.position())));
      return Optional.empty();
    } finally {
      Folders.remove(file);
    }
  }

  private Optional<Path> fetch(Addon.Remote remote, String name) {
    if (downloader.isEmpty()) {
      findings.add(
          Finding.info(
                  "addon-not-fetched",
                  shown(remote),
                  "Nothing is fetched here, so this add-on was not rendered.",
                  "`slipway plan` fetches it, and checks the rest.")
              .at(remote.position()));
      return Optional.empty();
    }
    try {
      Path file = downloader.get().folderFor(remote.url()).resolve(name);
      downloader.get().copyUnchecked(remote.url(), file);
      return Optional.of(file);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure(
          Finding.error(
              "interrupted", shown(remote), "The download was interrupted.", "Run this again."),
          e);
    } catch (Failure failure) {
      failure.findings().forEach(finding -> findings.add(finding.at(remote.position())));
      return Optional.empty();
    }
  }

  private static String shown(Addon.Remote remote) {
    return remote.url().replaceFirst("\\?.*", "");
  }
}
