// The kernels of step.go, with a tile in one register. They check no bounds: the map's margin and arena.step see to those.

#include "go_asm.h"
#include "textflag.h"

// LIST adds a tile to the list at R11, of length DX, unless R10 says that it is there.
#define LIST(tile) \
	MOVBLZX (R10)(tile*1), R14; \
	MOVL    tile, (R11)(DX*4);  \
	MOVB    $0, (R10)(tile*1);  \
	ADDQ    R14, DX

// func scatterAVX2(on *ground, at []int32, tiles []tile, lanes uint64) (listed int)
TEXT ·scatterAVX2(SB), NOSPLIT, $0-72
	MOVQ         on+0(FP), AX
	MOVQ         ground_fresh(AX), R9
	MOVQ         ground_unlisted(AX), R10
	MOVQ         ground_listed(AX), R11
	MOVL         ground_row(AX), R12
	MOVL         ground_half(AX), R13
	MOVQ         at_base+8(FP), SI
	MOVQ         at_len+16(FP), R8
	LEAQ         (SI)(R8*4), R8
	MOVQ         tiles_base+32(FP), DI
	VPBROADCASTQ lanes+56(FP), Y1
	XORL         DX, DX
	JMP          check

loop:
	MOVL    (SI), AX
	VPAND   (DI), Y1, Y0
	LEAQ    (AX*4), BX
	VMOVDQU Y0, (R9)(BX*8)
	MOVQ    AX, BX
	SUBQ    R12, BX
	LIST(BX)

	// BX is the tile beside, and CX the way from it; R14 is the word at that end.
	MOVQ    AX, BX
	LEAQ    (AX)(R13*1), CX
	MOVQ    24(DI), R14
	SUBQ    R13, BX
	CMOVQCS CX, BX
	CMOVQCS (DI), R14
	SBBQ    CX, CX
	ORQ     $1, CX
	TESTQ   R14, R14
	CMOVQEQ R14, CX
	ADDQ    BX, CX
	LIST(BX)
	LIST(CX)
	ADDQ    R12, AX
	LIST(AX)
	ADDQ    $4, SI
	ADDQ    $32, DI

check:
	CMPQ SI, R8
	JB   loop
	MOVQ DX, listed+64(FP)
	VZEROUPPER
	RET

// func gatherAVX2(on *ground, listed []int32, at []int32, tiles []tile) (n int, lanes uint64)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-96
	MOVQ  on+0(FP), AX
	MOVQ  ground_free(AX), R11
	MOVQ  ground_fresh(AX), R9
	MOVQ  ground_unlisted(AX), R10
	MOVL  ground_row(AX), R12
	MOVL  ground_half(AX), R13
	SHLQ  $5, R12                   // both in bytes
	SHLQ  $5, R13
	MOVQ  listed_base+8(FP), SI
	MOVQ  listed_len+16(FP), R8
	LEAQ  (SI)(R8*4), R8
	MOVQ  at_base+32(FP), R14
	MOVQ  tiles_base+56(FP), DI
	XORL  DX, DX
	VPXOR Y2, Y2, Y2
	JMP   check

loop:
	MOVL (SI), AX
	MOVB $1, (R10)(AX*1)
	MOVL AX, (R14)(DX*4)
	SHLQ $5, AX

	// BX is the tile beside, and CX the way from it.
	MOVQ    AX, BX
	LEAQ    (AX)(R13*1), CX
	SUBQ    R13, BX
	CMOVQCS CX, BX
	SBBQ    CX, CX
	ORQ     $1, CX
	ADDQ    R9, BX
	VMOVDQU (BX), Y0
	VPOR    (BX)(CX*8), Y0, Y0
	LEAQ    (R9)(AX*1), BX
	VPOR    (BX)(R12*1), Y0, Y0
	SUBQ    R12, BX
	VPOR    (BX), Y0, Y0
	VMOVDQU (R11)(AX*1), Y1
	VPAND   Y1, Y0, Y0
	VPXOR   Y0, Y1, Y1
	VMOVDQU Y1, (R11)(AX*1)
	LEAQ    (DX*4), BX
	VMOVDQU Y0, (DI)(BX*8)
	VPOR    Y0, Y2, Y2
	XORL    CX, CX
	VPTEST  Y0, Y0
	SETNE   CX
	ADDQ    CX, DX
	ADDQ    $4, SI

check:
	CMPQ         SI, R8
	JB           loop
	VEXTRACTI128 $1, Y2, X0
	VPOR         X0, X2, X2
	VPSRLDQ      $8, X2, X0
	VPOR         X0, X2, X2
	VMOVQ        X2, AX
	MOVQ         DX, n+80(FP)
	MOVQ         AX, lanes+88(FP)
	VZEROUPPER
	RET

// func halveAVX2(sum *tile, tiles, carries []tile)
TEXT ·halveAVX2(SB), NOSPLIT, $0-56
	MOVQ    sum+0(FP), AX
	MOVQ    tiles_base+8(FP), SI
	MOVQ    carries_base+32(FP), DI
	MOVQ    carries_len+40(FP), CX
	VMOVDQU (AX), Y0
	JMP     check

loop:
	VMOVDQU (SI), Y1
	VPXOR   32(SI), Y1, Y2
	VPAND   32(SI), Y1, Y1
	VPAND   Y2, Y0, Y3
	VPXOR   Y2, Y0, Y0
	VPOR    Y1, Y3, Y3
	VMOVDQU Y3, (DI)
	ADDQ    $64, SI
	ADDQ    $32, DI

check:
	DECQ    CX
	JGE     loop
	VMOVDQU Y0, (AX)
	VZEROUPPER
	RET
