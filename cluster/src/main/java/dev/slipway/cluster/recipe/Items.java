package dev.slipway.cluster.recipe;

import java.util.List;

/** Kinds of item that recur. */
public final class Items {
  private Items() {}

  /** The files, written in this order. */
  public static Item files(String id, String description, NodeFile... files) {
    return Item.of(id, description, probe(List.of(files)), write(List.of(files)));
  }

  static String probe(List<NodeFile> files) {
    return Sh.all(files.stream().map(NodeFile::probe).toArray(String[]::new));
  }

  static String write(List<NodeFile> files) {
    return Sh.lines(files.stream().map(NodeFile::write).toArray(String[]::new));
  }
}
