//! A network on which no socket can be made and no name looked up.

use crate::exports::wasi::io::poll::Pollable;
use crate::exports::wasi::io::streams::{InputStream, OutputStream};
use crate::exports::wasi::sockets::network::{
    ErrorCode, IpAddress, IpAddressFamily, IpSocketAddress, Network, NetworkBorrow,
};
use crate::exports::wasi::sockets::{
    instance_network, ip_name_lookup, network, tcp, tcp_create_socket, udp, udp_create_socket,
};
use crate::{Never, Seal, never};

type Outcome<T = ()> = Result<T, ErrorCode>;

impl network::Guest for Seal {
    type Network = Self;
}

impl network::GuestNetwork for Seal {}

impl instance_network::Guest for Seal {
    fn instance_network() -> Network {
        Network::new(Self)
    }
}

impl ip_name_lookup::Guest for Seal {
    type ResolveAddressStream = Never;

    fn resolve_addresses(_: NetworkBorrow<'_>, _: String) -> Outcome<ip_name_lookup::ResolveAddressStream> {
        Err(ErrorCode::AccessDenied)
    }
}

impl tcp_create_socket::Guest for Seal {
    fn create_tcp_socket(_: IpAddressFamily) -> Outcome<tcp::TcpSocket> {
        Err(ErrorCode::AccessDenied)
    }
}

impl udp_create_socket::Guest for Seal {
    fn create_udp_socket(_: IpAddressFamily) -> Outcome<udp::UdpSocket> {
        Err(ErrorCode::AccessDenied)
    }
}

impl tcp::Guest for Seal {
    type TcpSocket = Never;
}

impl udp::Guest for Seal {
    type UdpSocket = Never;
    type IncomingDatagramStream = Never;
    type OutgoingDatagramStream = Never;
}

never!(ip_name_lookup::GuestResolveAddressStream {
    resolve_next_address() -> Outcome<Option<IpAddress>>;
    subscribe() -> Pollable;
});

never!(tcp::GuestTcpSocket {
    start_bind(NetworkBorrow<'_>, IpSocketAddress) -> Outcome;
    finish_bind() -> Outcome;
    start_connect(NetworkBorrow<'_>, IpSocketAddress) -> Outcome;
    finish_connect() -> Outcome<(InputStream, OutputStream)>;
    start_listen() -> Outcome;
    finish_listen() -> Outcome;
    accept() -> Outcome<(tcp::TcpSocket, InputStream, OutputStream)>;
    local_address() -> Outcome<IpSocketAddress>;
    remote_address() -> Outcome<IpSocketAddress>;
    is_listening() -> bool;
    address_family() -> IpAddressFamily;
    set_listen_backlog_size(u64) -> Outcome;
    keep_alive_enabled() -> Outcome<bool>;
    set_keep_alive_enabled(bool) -> Outcome;
    keep_alive_idle_time() -> Outcome<u64>;
    set_keep_alive_idle_time(u64) -> Outcome;
    keep_alive_interval() -> Outcome<u64>;
    set_keep_alive_interval(u64) -> Outcome;
    keep_alive_count() -> Outcome<u32>;
    set_keep_alive_count(u32) -> Outcome;
    hop_limit() -> Outcome<u8>;
    set_hop_limit(u8) -> Outcome;
    receive_buffer_size() -> Outcome<u64>;
    set_receive_buffer_size(u64) -> Outcome;
    send_buffer_size() -> Outcome<u64>;
    set_send_buffer_size(u64) -> Outcome;
    subscribe() -> Pollable;
    shutdown(tcp::ShutdownType) -> Outcome;
});

never!(udp::GuestUdpSocket {
    start_bind(NetworkBorrow<'_>, IpSocketAddress) -> Outcome;
    finish_bind() -> Outcome;
    stream(Option<IpSocketAddress>) -> Outcome<(udp::IncomingDatagramStream, udp::OutgoingDatagramStream)>;
    local_address() -> Outcome<IpSocketAddress>;
    remote_address() -> Outcome<IpSocketAddress>;
    address_family() -> IpAddressFamily;
    unicast_hop_limit() -> Outcome<u8>;
    set_unicast_hop_limit(u8) -> Outcome;
    receive_buffer_size() -> Outcome<u64>;
    set_receive_buffer_size(u64) -> Outcome;
    send_buffer_size() -> Outcome<u64>;
    set_send_buffer_size(u64) -> Outcome;
    subscribe() -> Pollable;
});

never!(udp::GuestIncomingDatagramStream {
    receive(u64) -> Outcome<Vec<udp::IncomingDatagram>>;
    subscribe() -> Pollable;
});

never!(udp::GuestOutgoingDatagramStream {
    check_send() -> Outcome<u64>;
    send(Vec<udp::OutgoingDatagram>) -> Outcome<u64>;
    subscribe() -> Pollable;
});
