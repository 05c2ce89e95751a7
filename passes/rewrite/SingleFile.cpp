#include "passes/rewrite/SingleFile.h"

#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/RewriteBuffer.h>

using namespace clang;

namespace kcc::detail {
namespace {

class Joiner {
public:
  Joiner(const SourceRecord &Record, ArrayRef<TextEdit> Edits)
      : Record(Record), PP(*Record.PP), Sources(PP.getSourceManager()), Edits(Edits) {
    Inlined.insert(Sources.getMainFileID());
    for (const TextEdit &Edit : Edits)
      inlineWithIncluders(fileOf(Edit.Range));
    // An inlined header is no longer known to #pragma once, so its later #includes must go too.
    for (size_t Before = 0; Before != Inlined.size();) {
      Before = Inlined.size();
      for (const Inclusion &I : Record.Inclusions)
        if (repeatsInlinedFile(I))
          inlineWithIncluders(fileOf(I.Directive));
    }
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

  std::string replacementFor(const Inclusion &I) const {
    if (isInlined(I))
      return render(I.Entered) + "\n";
    if (repeatsInlinedFile(I))
      return "";
    SmallString<256> Path = I.File.getName();
    PP.getFileManager().makeAbsolutePath(Path);
    llvm::sys::path::remove_dots(Path);
    return ("#include \"" + Path + "\"").str();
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
    for (const TextEdit &Edit : Edits)
      if (fileOf(Edit.Range) == File)
        Replace(Edit.Range, Edit.Text);
    for (const Inclusion &I : Record.Inclusions) {
      if (fileOf(I.Directive) != File)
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
  ArrayRef<TextEdit> Edits;
  llvm::DenseSet<FileID> Inlined;
  llvm::DenseSet<const FileEntry *> InlinedOnce;
};

} // namespace

std::string joinEditedFiles(const SourceRecord &Record, ArrayRef<TextEdit> Edits) {
  return Joiner(Record, Edits).join();
}

} // namespace kcc::detail
