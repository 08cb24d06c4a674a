package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Files that a program cannot find, read or write, held against what its mounts provide. */
final class FileAccess {
  private static final Pattern PATH = Pattern.compile("(?<![\\w/:.])(?:/[\\w.@+-]++)++");
  private static final Pattern READ_ONLY = Pattern.compile("(?i)read-only file ?system|EROFS");
  private static final Pattern DENIED =
      Pattern.compile(
          "(?i)permission denied|EACCES|operation not permitted|not writable|AccessDeniedException");
  private static final Pattern ABSENT =
      Pattern.compile(
          "(?i)no such file|not found|does not exist|doesn't exist|ENOENT|FileNotFound|NoSuchFile"
              + "|missing|nonexistent directory|(cannot|can't|could not|unable to) (find|open|read)");
  private static final Pattern AWAITED = Pattern.compile("(?i)\\bwaiting (for|on|until)");
  private static final Pattern DIRECTORY = Pattern.compile("(?i)is a directory|EISDIR");
  private static final String TOKENS = "/var/run/secrets/kubernetes.io/";

  private FileAccess() {}

  static Optional<Cause> examine(Suspect suspect) {
    return suspect.lastLines().stream()
        .flatMap(line -> examine(suspect, line).stream())
        .findFirst();
  }

  private static Optional<Cause> examine(Suspect suspect, String line) {
    if (READ_ONLY.matcher(line).find()) {
      return readOnly(suspect, line, paths(line).findFirst().orElse(""));
    }
    if (DENIED.matcher(line).find()) {
      return paths(line).flatMap(path -> denied(suspect, line, path).stream()).findFirst();
    }
    if (DIRECTORY.matcher(line).find()) {
      return Mount.of(suspect).stream()
          .filter(mount -> line.contains(mount.path()) || paths(line).findAny().isEmpty())
          .flatMap(
              mount ->
                  wrongSubPath(suspect, mount).or(() -> directory(suspect, line, mount)).stream())
          .findFirst();
    }
    boolean absent = ABSENT.matcher(line).find();
    if (!absent && !AWAITED.matcher(line).find()) {
      return Optional.empty();
    }
    return paths(line)
        .flatMap(path -> Scratch.unshared(suspect, line, path).stream())
        .findFirst()
        .or(() -> absent ? missing(suspect, line) : Optional.empty());
  }

  /** The last comes first, since a line often begins with the script that complains. */
  static Stream<String> paths(String line) {
    return PATH.matcher(line).results().map(MatchResult::group).toList().reversed().stream()
        .map(path -> path.replaceFirst("\\.$", ""))
        .filter(path -> !path.startsWith(TOKENS));
  }

  private static Optional<Cause> readOnly(Suspect suspect, String line, String path) {
    Optional<Mount> mount = Mount.holding(suspect, path);
    if (mount.isPresent()) {
      boolean flagged =
          Json.isTrue(mount.get().spec().path("readOnly"))
              || Json.isTrue(mount.get().volume().at("/persistentVolumeClaim/readOnly"));
      boolean projected = !mount.get().sources().isEmpty();
      return mount
          .filter(_ -> flagged || projected)
          .map(
              it ->
                  suspect.logged(
                      "volume-read-only",
                      line,
                      "writes to %s, but %s at %s is %s."
                          .formatted(
                              path,
                              it,
                              it.path(),
                              projected
                                  ? "of a kind that is always read-only"
                                  : "mounted with readOnly: true"),
                      suspect.edit(
                          projected
                              ? "Mount an emptyDir there, and copy the files in with an init container"
                              : "Remove readOnly from the mount")));
    }
    if (!Json.isTrue(suspect.security("readOnlyRootFilesystem"))) {
      return Optional.empty();
    }
    return Optional.of(
        suspect.logged(
            "root-read-only",
            line,
            "writes to %s, but it has securityContext.readOnlyRootFilesystem: true and no writable volume there."
                .formatted(path.isEmpty() ? "a file" : path),
            suspect.edit("Mount an emptyDir volume on the directory that it writes to")));
  }

  private static Optional<Cause> denied(Suspect suspect, String line, String path) {
    long user = Json.number(suspect.security("runAsUser"));
    Optional<Mount> mount = Mount.holding(suspect, path);
    if (user == 0 && (mount.isEmpty() || suspect.security("runAsUser").isNumber())) {
      return Optional.empty();
    }
    String why = "that path in the image belongs to another user";
    String fix = "Mount an emptyDir there, or run as the user that the image expects";
    if (mount.isPresent()) {
      why = "%s at %s belongs to another user".formatted(mount.get(), mount.get().path());
      fix = "Change the files' owner in an init container, or run as their owner";
      if (mount.get().volume().has("hostPath")) {
        why += ", and fsGroup does not apply to a hostPath";
      } else if (suspect.security("fsGroup").isMissingNode()) {
        why += ", and the pod sets no securityContext.fsGroup";
        fix = "Set the pod's securityContext.fsGroup";
      }
      for (Reference.Source source : mount.get().sources()) {
        if (source.spec().has("defaultMode")) {
          why +=
              " (defaultMode is 0"
                  + Long.toOctalString(Json.number(source.spec().path("defaultMode")))
                  + ")";
          fix += ", or widen defaultMode";
        }
      }
    }
    return Optional.of(
        suspect.logged(
            "file-permission-denied",
            line,
            "runs as %s and has no permission for %s: %s."
                .formatted(
                    user == 0 ? "its image's user" : "non-root user " + user + " (runAsUser)",
                    path,
                    why),
            suspect.edit(fix)));
  }

  static Optional<Cause> wrongSubPath(Suspect suspect, Mount mount) {
    List<String> names = mount.names(suspect.cluster());
    if (mount.subPath().isEmpty()
        || !mount.isKnown(suspect.cluster())
        || names.stream().anyMatch(name -> (name + "/").startsWith(mount.subPath() + "/"))) {
      return Optional.empty();
    }
    return Optional.of(
        suspect.cause(
            "sub-path-missing",
            "mounts subPath %s of %s, which has no such key (it has %s). So %s is an empty directory, not a file."
                .formatted(mount.subPath(), mount, Prose.list(names), mount.path()),
            suspect.edit(
                "Set subPath to "
                    + Namesakes.nearestKey(mount.subPath(), names).orElse("a key that exists"))));
  }

  private static Optional<Cause> directory(Suspect suspect, String line, Mount mount) {
    String name = base(mount.path());
    boolean meantAsFile = name.contains(".") || mount.names(suspect.cluster()).contains(name);
    return Optional.of(mount)
        .filter(_ -> meantAsFile && mount.subPath().isEmpty() && !mount.sources().isEmpty())
        .map(
            _ ->
                suspect.logged(
                    "mount-is-directory",
                    line,
                    "mounts %s at %s without subPath, so that path is a directory, not a file."
                        .formatted(mount, mount.path()),
                    suspect.edit("Add subPath with the file's key to the mount")));
  }

  static Optional<Cause> missing(Suspect suspect, String line) {
    List<Mount> mounts = Mount.of(suspect);
    return paths(line)
        .takeWhile(
            path -> mounts.stream().noneMatch(it -> it.files(suspect.cluster()).contains(path)))
        .flatMap(
            path ->
                elsewhere(suspect, line, path, mounts)
                    .or(
                        () ->
                            Mount.holding(suspect, path)
                                .flatMap(it -> within(suspect, line, path, it)))
                    .or(() -> unmounted(suspect, line, path, mounts))
                    .stream())
        .findFirst();
  }

  private static Optional<Cause> elsewhere(
      Suspect suspect, String line, String path, List<Mount> mounts) {
    return mounts.stream()
        .filter(mount -> !mount.path().startsWith(TOKENS))
        .flatMap(
            mount ->
                mount.files(suspect.cluster()).stream()
                    .filter(file -> base(file).equals(base(path)))
                    .map(
                        file ->
                            suspect.logged(
                                "file-mounted-elsewhere",
                                line,
                                "looks for %s, but %s has mountPath %s, which puts the file at %s."
                                    .formatted(path, mount, mount.path(), file),
                                suspect.edit(
                                    "Change the mountPath, or point the program at " + file))))
        .findFirst();
  }

  private static Optional<Cause> within(Suspect suspect, String line, String path, Mount mount) {
    Cluster cluster = suspect.cluster();
    if (!mount.isKnown(cluster)) {
      return Optional.of(mount)
          .filter(_ -> mount.volume().has("emptyDir") && suspect.crash().isPresent())
          .map(
              _ ->
                  suspect
                      .logged(
                          "file-not-in-volume",
                          line,
                          "looks for %s, but the emptyDir %s is mounted at %s. That hides what the image has there, and nothing has put the file in."
                              .formatted(path, mount, mount.path()),
                          suspect.edit(
                              "Change the mountPath, or have an init container write the file to this volume"))
                      .lastResort());
    }
    List<String> names = mount.names(cluster);
    Optional<String> nearKey = Namesakes.nearestKey(base(path), names);
    String absent =
        mount.sources().stream()
            .map(Reference.Source::target)
            .filter(cluster::lacks)
            .map(it -> " The optional " + it + " does not exist." + Namesakes.of(cluster).hint(it))
            .collect(Collectors.joining());
    return wrongSubPath(suspect, mount)
        .or(
            () ->
                Optional.of(
                    suspect.logged(
                        "file-not-in-volume",
                        line,
                        "looks for %s, but %s, mounted at %s, has no such key (its files: %s)%s.%s"
                            .formatted(
                                path,
                                mount,
                                mount.path(),
                                Prose.list(names),
                                nearKey.isPresent() ? "" : " and hides what the image has there",
                                absent),
                        nearKey
                            .map(
                                near ->
                                    "Rename key %s to %s, or point the program at it."
                                        .formatted(near, base(path)))
                            .orElse(
                                "Add key "
                                    + base(path)
                                    + " to the volume, or mount its files singly with subPath."))));
  }

  /** The namespace has the file, but this container does not mount it. */
  private static Optional<Cause> unmounted(
      Suspect suspect, String line, String path, List<Mount> mounts) {
    return Stream.of(Kinds.CONFIG_MAP, Kinds.SECRET)
        .flatMap(kind -> suspect.cluster().in(kind, suspect.pod().namespace()).stream())
        .filter(object -> object.json().path("data").has(base(path)))
        .map(Ref::of)
        .filter(
            ref ->
                mounts.stream()
                    .flatMap(it -> it.sources().stream())
                    .noneMatch(it -> it.target().equals(ref)))
        .findFirst()
        .map(
            holder ->
                suspect
                    .logged(
                        "file-not-mounted",
                        line,
                        "looks for %s. %s has that file, but the container has no volumeMount for it."
                            .formatted(path, holder),
                        suspect.edit("Mount " + holder + " so that the file lies at " + path))
                    .lastResort());
  }

  private static String base(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
