//! No folder is open, and WASI opens a file only from within one.

use crate::exports::wasi::filesystem::types::{
    Advice, Descriptor, DescriptorBorrow, DescriptorFlags, DescriptorStat, DescriptorType, DirectoryEntry,
    DirectoryEntryStream, ErrorCode, MetadataHashValue, NewTimestamp, OpenFlags, PathFlags,
};
use crate::exports::wasi::filesystem::{preopens, types};
use crate::exports::wasi::io::error::ErrorBorrow;
use crate::exports::wasi::io::streams::{InputStream, OutputStream};
use crate::{Never, Seal, never};

type Outcome<T = ()> = Result<T, ErrorCode>;

impl preopens::Guest for Seal {
    fn get_directories() -> Vec<(Descriptor, String)> {
        Vec::new()
    }
}

impl types::Guest for Seal {
    type Descriptor = Never;
    type DirectoryEntryStream = Never;

    fn filesystem_error_code(_: ErrorBorrow<'_>) -> Option<ErrorCode> {
        None
    }
}

never!(types::GuestDirectoryEntryStream { read_directory_entry() -> Outcome<Option<DirectoryEntry>>; });

never!(types::GuestDescriptor {
    read_via_stream(u64) -> Outcome<InputStream>;
    write_via_stream(u64) -> Outcome<OutputStream>;
    append_via_stream() -> Outcome<OutputStream>;
    advise(u64, u64, Advice) -> Outcome;
    sync_data() -> Outcome;
    get_flags() -> Outcome<DescriptorFlags>;
    get_type() -> Outcome<DescriptorType>;
    set_size(u64) -> Outcome;
    set_times(NewTimestamp, NewTimestamp) -> Outcome;
    read(u64, u64) -> Outcome<(Vec<u8>, bool)>;
    write(Vec<u8>, u64) -> Outcome<u64>;
    read_directory() -> Outcome<DirectoryEntryStream>;
    sync() -> Outcome;
    create_directory_at(String) -> Outcome;
    stat() -> Outcome<DescriptorStat>;
    stat_at(PathFlags, String) -> Outcome<DescriptorStat>;
    set_times_at(PathFlags, String, NewTimestamp, NewTimestamp) -> Outcome;
    link_at(PathFlags, String, DescriptorBorrow<'_>, String) -> Outcome;
    open_at(PathFlags, String, OpenFlags, DescriptorFlags) -> Outcome<Descriptor>;
    readlink_at(String) -> Outcome<String>;
    remove_directory_at(String) -> Outcome;
    rename_at(String, DescriptorBorrow<'_>, String) -> Outcome;
    symlink_at(String, String) -> Outcome;
    unlink_file_at(String) -> Outcome;
    is_same_object(DescriptorBorrow<'_>) -> bool;
    metadata_hash() -> Outcome<MetadataHashValue>;
    metadata_hash_at(PathFlags, String) -> Outcome<MetadataHashValue>;
});
