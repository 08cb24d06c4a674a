package dev.slipway.components.stack;

import dev.slipway.core.download.Artifact;
import dev.slipway.core.text.Prose;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Where a chart comes from. Naming one touches neither the network nor the disk. */
public sealed interface ChartSource {
  /**
   * In a Helm repository with an {@code index.yaml}, or under an {@code oci://} URL.
   *
   * @param version "" for the newest
   */
  record Published(String repository, String name, String version) implements ChartSource {}

  /**
   * A folder in an archive of a project's source, for a chart that has no repository.
   *
   * @param path below the archive's top folder
   */
  record InSource(String archiveUrl, String path) implements ChartSource {}

  /** An archive at its maker's URL, with a published checksum. */
  record Released(Artifact archive) implements ChartSource {}

  /**
   * A published chart with lines added to one template, for a setting that it has no value for.
   *
   * @param additions by the start of the one line before which each text goes
   */
  record Amended(Published chart, String template, java.util.SortedMap<String, String> additions)
      implements ChartSource {}

  /** A folder or an archive on this machine. */
  record Local(Path path) implements ChartSource {}

  /**
   * Plain objects. They are wrapped in a chart as they are, so that Helm keeps them like the rest.
   */
  record Objects(List<ObjectNode> objects) implements ChartSource {
    /** Without the objects, which may be Secrets. */
    @Override
    public String toString() {
      return Prose.count(objects.size(), "object");
    }
  }
}
