#include "passes/rewrite/SingleFile.h"

#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/RewriteBuffer.h>

using namespace clang;

namespace kcc::detail {
namespace {

class Joiner {
public:
  Joiner(const SourceRecord &Record, ArrayRef<TextEdit> Edits, ArrayRef<TextEdit> Removals)
      : Record(Record), PP(*Record.PP), Sources(PP.getSourceManager()), Edits(Edits),
        Removals(Removals) {
    Inlined.insert(Sources.getMainFileID());
    for (const TextEdit &Edit : llvm::concat<const TextEdit>(Edits, Removals))
      inlineWithIncluders(fileOf(Edit.Range));
    // An inlined header is no longer known to #pragma once, so its later #includes must go too.
    for (size_t Before = 0; Before != Inlined.size();) {
      Before = Inlined.size();
      for (const Inclusion &I : Record.Inclusions)
        if (repeatsInlinedFile(I))
          inlineWithIncluders(fileOf(I.Directive));
    }
  }

  bool removesEditedHeader() const {
    return llvm::any_of(Record.Inclusions, [&](const Inclusion &I) {
      return isRemoved(I) && (isInlined(I) || repeatsInlinedFile(I));
    });
  }

  std::string join() const {
    std::string Text;
    for (const Inclusion &I : Record.Inclusions)
      if (fileOf(I.Directive) == PP.getPredefinesFileID())
        Text += replacementFor(I) + "\n";
    return Text + render(Sources.getMainFileID()) + "\n";
  }

private:
  FileID fileOf(CharSourceRange Range) const { return Sources.getFileID(Range.getBegin()); }

  void inlineWithIncluders(FileID File) {
    while (File.isValid() && Inlined.insert(File).second) {
      if (const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File))
        if (PP.getHeaderSearchInfo().getFileInfo(*Entry).isPragmaOnce)
          InlinedOnce.insert(&Entry->getFileEntry());
      File = Sources.getFileID(Sources.getExpansionLoc(Sources.getIncludeLoc(File)));
    }
  }

  bool repeatsInlinedFile(const Inclusion &I) const {
    return I.Entered.isInvalid() && InlinedOnce.contains(&I.File.getFileEntry());
  }

  bool isInlined(const Inclusion &I) const {
    return I.Entered.isValid() && Inlined.contains(I.Entered);
  }

  bool isRemoved(const Inclusion &I) const {
    return llvm::any_of(Removals, [&](const TextEdit &Removal) {
      return Removal.Range.getBegin() <= I.Directive.getBegin() &&
             I.Directive.getBegin() < Removal.Range.getEnd();
    });
  }

  std::string replacementFor(const Inclusion &I) const {
    if (isInlined(I))
      return render(I.Entered) + "\n";
    if (repeatsInlinedFile(I))
      return "";
    return "#include " + quotedPath(PP.getFileManager(), I.File.getName());
  }

  std::string render(FileID File) const {
    const StringRef Original = Sources.getBufferData(File);
    llvm::RewriteBuffer Buffer;
    Buffer.Initialize(Original);
    const auto Replace = [&](CharSourceRange Range, StringRef Text) {
      const CharSourceRange Bytes = Lexer::getAsCharRange(Range, Sources, PP.getLangOpts());
      const unsigned Begin = Sources.getFileOffset(Bytes.getBegin());
      Buffer.ReplaceText(Begin, Sources.getFileOffset(Bytes.getEnd()) - Begin, Text);
    };
    if (constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF"; Original.starts_with(ByteOrderMark))
      Buffer.RemoveText(0, ByteOrderMark.size());
    for (const TextEdit &Edit : llvm::concat<const TextEdit>(Edits, Removals))
      if (fileOf(Edit.Range) == File)
        Replace(Edit.Range, Edit.Text);
    llvm::DenseSet<SourceLocation> Probed; // A macro may use its argument twice.
    for (const auto &[Name, Found] : Record.Probes)
      if (fileOf(Name) == File && Probed.insert(Name.getBegin()).second)
        Replace(Name, quotedPath(PP.getFileManager(), Found ? Found->getName() : "/dev/null/none"));
    for (const Inclusion &I : Record.Inclusions) {
      if (fileOf(I.Directive) != File || isRemoved(I))
        continue;
      if (isInlined(I))
        Replace(I.Directive, replacementFor(I) + lineMarker(Sources, I.Directive.getEnd()));
      else if (I.DependsOnIncluder || repeatsInlinedFile(I))
        Replace(I.Directive, replacementFor(I));
    }
    std::string Text = lineMarker(Sources, Sources.getLocForStartOfFile(File));
    llvm::raw_string_ostream Out(Text);
    Buffer.write(Out);
    return Text;
  }

  const SourceRecord &Record;
  Preprocessor &PP;
  const SourceManager &Sources;
  ArrayRef<TextEdit> Edits, Removals;
  llvm::DenseSet<FileID> Inlined;
  llvm::DenseSet<const FileEntry *> InlinedOnce;
};

} // namespace

std::string joinEditedFiles(const SourceRecord &Record, ArrayRef<TextEdit> Edits) {
  return Joiner(Record, Edits, {}).join();
}

std::optional<std::string> joinWithoutPreamble(const SourceRecord &Record, ArrayRef<TextEdit> Edits,
                                               ArrayRef<TextEdit> Removals) {
  const Joiner Files(Record, Edits, Removals);
  if (Files.removesEditedHeader())
    return std::nullopt;
  return Files.join();
}

std::string quotedPath(const FileManager &Files, StringRef File) {
  SmallString<256> Path = File;
  Files.makeAbsolutePath(Path);
  llvm::sys::path::remove_dots(Path);
  return ("\"" + Path + "\"").str();
}

} // namespace kcc::detail
