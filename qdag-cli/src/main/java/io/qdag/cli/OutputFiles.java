package io.qdag.cli;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that a command was asked to write. */
final class OutputFiles {
    private OutputFiles() {}

    /** Writes a file, and the folders that lead to it. */
    static void write(Path file, String text) {
        try {
            Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
            Files.writeString(file, text);
        } catch (IOException failure) {
            throw unwritable(file, failure);
        }
    }

    static QdagException unwritable(Path file, IOException failure) {
        String cause = switch (failure) {
            case AccessDeniedException _ -> "permission is denied";
            case FileAlreadyExistsException inTheWay -> inTheWay.getFile() + " is not a folder";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> String.valueOf(failure.getMessage());
        };
        return new QdagException(ErrorCode.INVALID_INPUT, "Cannot write " + file + ": " + cause + ".", failure);
    }
}
