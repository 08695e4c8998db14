// The kernels of spread.go, with a square's cells in one register. They check no bounds: the slant's margin and wave.resize see to those.

#include "go_asm.h"
#include "textflag.h"

// CLAIM is claim, with no branch to mispredict. The squares are at R9, and the reached ones at R11, of length DX. R14 is zero.
#define CLAIM(at, cells) \
	MOVL    at, (R11)(DX*4);               \
	SHLQ    $6, at;                        \
	VMOVDQU square_free(R9)(at*1), Y2;     \
	VMOVDQU square_fresh(R9)(at*1), Y3;    \
	VPAND   Y2, cells, cells;              \
	VPXOR   Y2, cells, Y2;                 \
	VPOR    Y3, cells, cells;              \
	VMOVDQU Y2, square_free(R9)(at*1);     \
	VMOVDQU cells, square_fresh(R9)(at*1); \
	VPTEST  cells, Y3;                     \
	SETEQ   CL;                            \
	CMOVLCS R14, CX;                       \
	ADDQ    CX, DX

// SPREAD is the body of both directions. TURN rotates the rows of Y0 into Y1, and Y15 has the row that wraps around.
// SIDEWAYS shifts each row by some columns in the direction of the step, and SPILL the other way.
#define SPREAD(TURN, SIDEWAYS, SPILL) \
	MOVQ     w+0(FP), AX;              \
	MOVQ     wave_at(AX), SI;          \
	MOVQ     (wave_at+8)(AX), R8;      \
	LEAQ     (SI)(R8*4), R8;           \
	MOVQ     wave_tiles(AX), DI;       \
	MOVQ     squares_base+8(FP), R9;   \
	MOVQ     reached_base+32(FP), R11; \
	MOVL     across+56(FP), R12;       \
	MOVL     down+60(FP), R13;         \
	XORL     CX, CX;                   \
	XORL     DX, DX;                   \
	XORL     R14, R14;                 \
loop:                                  \
	VMOVDQU  (DI), Y0;                 \
	VPERMQ   $0x4e, Y0, Y1;            \
	TURN;                              \
	VPAND    Y1, Y15, Y6;              \
	VPANDN   Y1, Y15, Y1;              \
	VPOR     Y0, Y1, Y4;               \
	SPILL    $15, Y4, Y5;              \
	SIDEWAYS $1, Y4, Y0;               \
	VPOR     Y0, Y4, Y4;               \
	SPILL    $15, Y6, Y7;              \
	SIDEWAYS $1, Y6, Y0;               \
	VPOR     Y0, Y6, Y6;               \
	MOVL     (SI), AX;                 \
	LEAL     (AX)(R12*1), BX;          \
	LEAL     (AX)(R13*1), R10;         \
	CLAIM(AX, Y4);                     \
	LEAL     (BX)(R13*1), AX;          \
	CLAIM(BX, Y5);                     \
	CLAIM(R10, Y6);                    \
	CLAIM(AX, Y7);                     \
	ADDQ     $4, SI;                   \
	ADDQ     $32, DI;                  \
	CMPQ     SI, R8;                   \
	JB       loop;                     \
	VZEROUPPER

#define TURN_ON VPALIGNR $14, Y1, Y0, Y1
#define TURN_BACK VPALIGNR $2, Y0, Y1, Y1

// A tile of the first row starts here, and one of the last row two bytes on.
DATA  edgeRows<>+0(SB)/2, $0xffff
DATA  edgeRows<>+32(SB)/2, $0xffff
GLOBL edgeRows<>(SB), RODATA|NOPTR, $34

// func spreadOnAVX2(w *wave, squares []square, reached []int32, across, down int32) (n int)
TEXT ·spreadOnAVX2(SB), NOSPLIT, $0-72
	VMOVDQU edgeRows<>(SB), Y15
	SPREAD(TURN_ON, VPSLLW, VPSRLW)
	MOVQ    DX, n+64(FP)
	RET

// func spreadBackAVX2(w *wave, squares []square, reached []int32, across, down int32) (n int)
TEXT ·spreadBackAVX2(SB), NOSPLIT, $0-72
	VMOVDQU edgeRows<>+2(SB), Y15
	SPREAD(TURN_BACK, VPSRLW, VPSLLW)
	MOVQ    DX, n+64(FP)
	RET

// func collectAVX2(w *wave, squares []square) (cells int32)
TEXT ·collectAVX2(SB), NOSPLIT, $0-36
	MOVQ  w+0(FP), AX
	MOVQ  wave_at(AX), SI
	MOVQ  (wave_at+8)(AX), R8
	LEAQ  (SI)(R8*4), R8
	MOVQ  wave_tiles(AX), DI
	MOVQ  squares_base+8(FP), R9
	ADDQ  $square_fresh, R9
	XORL  DX, DX
	VPXOR Y1, Y1, Y1

loop:
	MOVL    (SI), AX
	SHLQ    $6, AX
	ADDQ    R9, AX
	VMOVDQU (AX), Y0
	POPCNTQ (AX), BX
	POPCNTQ 8(AX), CX
	POPCNTQ 16(AX), R10
	POPCNTQ 24(AX), R11
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, (AX)
	ADDL    CX, BX
	ADDL    R11, R10
	ADDL    BX, DX
	ADDL    R10, DX
	ADDQ    $4, SI
	ADDQ    $32, DI
	CMPQ    SI, R8
	JB      loop
	MOVL    DX, cells+32(FP)
	VZEROUPPER
	RET
