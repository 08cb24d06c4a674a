package dev.slipway.components.platform;

import dev.slipway.components.catalogue.Builder;
import dev.slipway.components.catalogue.Catalogue;
import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.engine.Choices;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.installer.Settings;
import dev.slipway.components.stack.Stack;
import dev.slipway.components.stack.Target;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.text.Secret;
import dev.slipway.core.yaml.Document;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A ClusterConfiguration, read against a catalogue. It may be proposed only if none of its {@link
 * #findings} is an error: a bad value has been read as unset, which could switch a component off.
 */
public final class Platform implements Demand {
  private final Catalogue catalogue;
  private final JsonNode document;
  private final Settings settings;
  private final Builder builder;
  private final String owner;
  private final @Nullable Position position;

  private Platform(
      Catalogue catalogue,
      JsonNode document,
      Settings settings,
      Builder builder,
      String owner,
      @Nullable Position position) {
    this.position = position;
    this.catalogue = catalogue;
    this.document = document;
    this.settings = settings;
    this.builder = builder;
    this.owner = owner;
  }

  public static Platform read(Catalogue catalogue, Document document) {
    return new Platform(
        catalogue,
        document.root(),
        catalogue.read(document),
        Builder.OTHER,
        Stack.PLATFORM,
        document.position(""));
  }

  /** Reads an object from the API. */
  public static Platform read(Catalogue catalogue, JsonNode object) {
    return new Platform(
        catalogue, object, catalogue.read(object), Builder.OTHER, Stack.PLATFORM, null);
  }

  /** For a cluster that Slipway builds, which gets local storage where it needs some. */
  public Platform builtBySlipway() {
    return new Platform(catalogue, document, settings, Builder.SLIPWAY, owner, position);
  }

  /** As a stack of its own, which leaves that of the cluster's ClusterConfiguration alone. */
  public Platform ownedBy(String other) {
    return new Platform(catalogue, document, settings, builder, other, position);
  }

  public Builder builder() {
    return builder;
  }

  public Catalogue catalogue() {
    return catalogue;
  }

  /** As it was written. It may hold passwords. */
  public JsonNode document() {
    return document.deepCopy();
  }

  /** At the document, if the finding has no place yet and the document is in a file. */
  public Finding place(Finding finding) {
    return finding.position() == null && position != null ? finding.at(position) : finding;
  }

  public Settings settings() {
    return settings;
  }

  /** What reading the catalogue and the document found. */
  public List<Finding> findings() {
    return Stream.concat(catalogue.warnings().stream(), settings.findings().stream()).toList();
  }

  /** As much as can be told with neither a cluster nor its version. */
  public Resolution preview() {
    return catalogue.preview(settings);
  }

  @Override
  public String owner() {
    return owner;
  }

  @Override
  public Resolution resolve(Target target) {
    return catalogue.resolve(settings, target, builder);
  }

  @Override
  public List<Secret> secrets() {
    return settings.secrets();
  }

  /** Local storage that came with the cluster stays, though the document never asked for it. */
  @Override
  public Offer propose(Engine engine, Choices choices) throws InterruptedException {
    return builder == Builder.OTHER && engine.providesStorage()
        ? builtBySlipway().propose(engine, choices)
        : Demand.super.propose(engine, choices);
  }
}
