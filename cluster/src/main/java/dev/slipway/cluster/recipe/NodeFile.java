package dev.slipway.cluster.recipe;

/**
 * A text file on a node.
 *
 * @param content in which {@link Node}'s placeholders stand for the node's own values
 * @param mode four octal digits, such as {@code 0644}
 */
public record NodeFile(String path, String content, String mode) {
  public NodeFile {
    if (!path.startsWith("/") || !mode.matches("0[4-7][0-7]{2}")) {
      throw new IllegalArgumentException("not an absolute path and a mode: " + path + " " + mode);
    }
  }

  public static NodeFile plain(String path, String content) {
    return new NodeFile(path, content, "0644");
  }

  public static NodeFile secret(String path, String content) {
    return new NodeFile(path, content, "0600");
  }

  /** A command that succeeds if the file is as it should be. */
  public String probe() {
    return "file_is " + arguments();
  }

  /** A command that replaces the file in one step, unless it is right already. */
  public String write() {
    return "write_file " + arguments();
  }

  private String arguments() {
    return Sh.quote(path) + " " + mode + " " + Sh.bind(content);
  }

  /** Leaves out the content, which may be secret. */
  @Override
  public String toString() {
    return path;
  }
}
