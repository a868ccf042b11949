package dev.heatsink.cli;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a file of settings or a secret: UTF-8, or UTF-16 after a byte-order mark. */
final class SmallFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final String NOT_TEXT = "the file is not UTF-8 text; save it as UTF-8";

  private SmallFile() {}

  /** Its errors leave the path out, since a secret is easily given in place of its file. */
  static String read(String path, String place) {
    try (InputStream in = Files.newInputStream(Path.of(path))) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new Setting.Mistake(place, "the file is larger than 1 MiB");
      }
      StringWriter text = new StringWriter();
      new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
      if (text.getBuffer().indexOf("\0") >= 0) {
        throw new Setting.Mistake(place, NOT_TEXT);
      }
      return text.toString();
    } catch (NoSuchFileException | InvalidPathException missing) {
      throw new Setting.Mistake(place, "there is no such file");
    } catch (AccessDeniedException denied) {
      throw new Setting.Mistake(place, "this user may not read the file");
    } catch (CharacterCodingException foreign) {
      throw new Setting.Mistake(place, NOT_TEXT);
    } catch (IOException unreadable) {
      throw new Setting.Mistake(place, "it is not a file that can be read");
    }
  }
}
