package dev.heatsink.cli;

import dev.heatsink.cli.Setting.Mistake;
import dev.heatsink.cli.Setting.Value;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/**
 * Reads settings from YAML. It takes values as they are written and lets the option convert them,
 * so {@code on} stays a word and {@code 010} is not octal.
 */
final class SettingsFile {
  private final String path;
  private final List<Setting> settings;
  private final List<Value> values = new ArrayList<>();

  private SettingsFile(String path, List<Setting> settings) {
    this.path = path;
    this.settings = settings;
  }

  static List<Value> read(String path, List<Setting> settings) {
    SettingsFile file = new SettingsFile(path, settings);
    Node root = file.parse(SmallFile.read(path, path));
    if (root != null && !root.getTag().equals(Tag.NULL)) {
      file.addAll(root);
    }
    return file.values;
  }

  // SnakeYAML's own messages quote the text, which may be a secret.
  private @Nullable Node parse(String text) {
    try {
      return new Yaml().compose(new StringReader(text));
    } catch (MarkedYAMLException malformed) {
      throw explain(malformed);
    } catch (ReaderException unprintable) {
      int end = text.indexOf(unprintable.getCodePoint()) + 1;
      throw new Mistake(
          path + ":" + text.substring(0, end).lines().count(), "it has a control character");
    } catch (YAMLException excessive) {
      throw new Mistake(path, "it is nested too deeply, or has too many aliases");
    }
  }

  private Mistake explain(MarkedYAMLException malformed) {
    String context = String.valueOf(malformed.getContext());
    Mark found = malformed.getProblemMark();
    if (found.getPointer() < found.getBuffer().length
        && found.getBuffer()[found.getPointer()] == '\t') {
      return new Mistake(at(found), "a tab cannot stand here; use spaces");
    }
    if (context.contains("single document")) {
      return new Mistake(at(found), "a second document starts here; the file must have one");
    }
    // An open quote or a missing colon is noticed only on a later line.
    boolean noticedLate = context.matches(".*(quoted scalar|simple key|flow \\w+)");
    return new Mistake(
        at(noticedLate ? malformed.getContextMark() : found),
        "this is not YAML, or the line before is not: write 'name: value' with a plain space, mind"
            + " the indentation, and put text with special characters in single quotes");
  }

  private void addAll(Node root) {
    if (!(root instanceof MappingNode mapping)) {
      throw new Mistake(
          at(root.getStartMark()), "write each setting as 'name: value', with the space");
    }
    Map<String, Node> seen = new HashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      Node key = entry.getKeyNode();
      Setting setting = settingNamed(key);
      checkFirst(seen, setting.name(), key, setting);
      Node value = entry.getValueNode();
      if (setting.isRepeatable() && value instanceof SequenceNode list) {
        Map<String, Node> keys = new HashMap<>();
        list.getValue().forEach(item -> add(setting, item, keys));
      } else if (!setting.isRepeatable() || !value.getTag().equals(Tag.NULL)) {
        add(setting, value, new HashMap<>());
      }
    }
  }

  private Setting settingNamed(Node key) {
    String written = key instanceof ScalarNode scalar ? scalar.getValue() : "";
    String name = Setting.normalize(written);
    for (Setting setting : settings) {
      if (setting.name().equals(name)) {
        return setting;
      }
    }
    Nearest nearest = Nearest.to(name, settings.stream().map(Setting::name).toList());
    throw new Mistake(
        at(key.getStartMark()),
        "there is no %s; the nearest is '%s'"
            .formatted(
                nearest.isTypo() ? "setting '" + written + "'" : "such setting", nearest.name()));
  }

  private void add(Setting setting, Node node, Map<String, Node> seenKeys) {
    if (setting.isMap() && node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        String key = text(setting, entry.getKeyNode());
        checkFirst(seenKeys, key, entry.getKeyNode(), setting);
        String pair = setting.pair(key, text(setting, entry.getValueNode()));
        values.add(setting.value(pair, at(entry.getKeyNode(), setting)));
      }
    } else {
      String text = text(setting, node);
      String resolved = setting.isPath() ? Path.of(path).resolveSibling(text).toString() : text;
      values.add(setting.value(resolved, at(node, setting)));
    }
  }

  private String text(Setting setting, Node node) {
    String place = at(node, setting);
    if (!(node instanceof ScalarNode scalar)) {
      throw new Mistake(place, "one value belongs here; put it in quotes if it starts with [ or {");
    }
    if (scalar.getTag().equals(Tag.NULL)) {
      throw new Mistake(place, "the value is missing");
    }
    if (scalar.getTag().isSecondary()) {
      throw new Mistake(place, "put a value that starts with ! in quotes");
    }
    String text = scalar.getValue().replaceFirst("\n\\z", "");
    boolean runsOn =
        scalar.isPlain() && node.getEndMark().getLine() > node.getStartMark().getLine();
    if (runsOn || text.contains("\n") || text.contains("\0")) {
      throw new Mistake(place, "the value must be one line of text; check the next line's indent");
    }
    return text;
  }

  private void checkFirst(Map<String, Node> seen, String name, Node key, Setting setting) {
    Node earlier = seen.putIfAbsent(name, key);
    if (earlier != null) {
      throw new Mistake(
          at(key, setting), "line " + (earlier.getStartMark().getLine() + 1) + " sets this too");
    }
  }

  private String at(Node node, Setting setting) {
    return at(node.getStartMark()) + ": " + setting.name();
  }

  private String at(Mark mark) {
    return path + ":" + (mark.getLine() + 1);
  }
}
